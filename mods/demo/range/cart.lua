-- A cart that drives into a kerb. A wheel is whole until one force passes its `strength`; then it comes off.

---@param z number
---@param color string
return function(z, color)
    local start = vector.create(-6.5, 0.6, z)
    local cart = sunder.spawn {
        name = "cart", position = start, material = "wood", bonds = "faces", mass = 250,
        parts = {
            { shape = { box = { 2, 0.15, 1 } } },
            { shape = { box = { 0.5, 0.45, 0.9 } }, position = { 0.65, 0.3, 0 }, color = color },
        },
    }
    sunder.spawn { blueprint = "crate", position = start + vector.create(-0.3, 0.475, 0) }
    for _, x in ipairs { -0.75, 0.75 } do
        for _, side in ipairs { -0.62, 0.62 } do
            local wheel = sunder.spawn {
                name = "wheel", shape = { cylinder = { 0.35, 0.18 } }, rotation = { pitch = math.pi / 2 },
                position = start + vector.create(x, -0.25, side), material = "rubber", mass = 20, strength = 6000,
            }
            sunder.prop(wheel.parts[1], "hub", { shape = { cylinder = { 0.17, 0.2 } }, color = "#d9dde2" })
            sunder.joint {
                type = "hinge", a = wheel, b = cart, axis = { 0, 0, 1 }, motor = { speed = 25, maxForce = 90 },
            }
        end
    end
    sunder.spawn {
        name = "kerb", shape = { box = { 0.3, 0.3, 2.2 } }, position = { 2, 0.15, z }, material = "concrete",
        static = true,
    }
end
