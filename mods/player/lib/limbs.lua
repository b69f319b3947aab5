-- The limbs of a person: as props on a character, and as a ragdoll.
local limbs = {}

---@class player.Colors
---@field shirt string?
---@field trousers string?
---@field skin string?
---@field hat string?

---@class player.Limb
---@field name string
---@field parent integer? its place in the list, which is earlier
---@field pivot vector where it hangs from its parent, at rest
---@field center vector
---@field shape table
---@field share number of the body's mass
---@field color string a key of `player.Colors`
---@field bend number[]? the limits of a hinge; with none it is a ball joint

local COLORS = { shirt = "#d9772b", trousers = "#39414d", skin = "#d9a77f", hat = "#2b2e33" }
local MASS, HEIGHT = 80, 1.8
limbs.HEIGHT = HEIGHT

-- The shares of mass are after Dempster's, as in Winter's Biomechanics and Motor Control of Human Movement.
---@type player.Limb[]
local LIMBS = {
    {
        name = "torso", pivot = vector.create(0, 0.92, 0), center = vector.create(0, 1.2, 0),
        shape = { box = { 0.36, 0.6, 0.21 } }, share = 0.497, color = "shirt",
    },
    {
        name = "head", parent = 1, pivot = vector.create(0, 1.52, 0), center = vector.create(0, 1.65, 0),
        shape = { sphere = 0.125 }, share = 0.081, color = "skin",
    },
}
for _, side in ipairs { -1, 1 } do
    for _, row in ipairs {
        { "upperArm", 0.24, 1.45, 0.3, 0.056, 0.028, "shirt" },
        { "forearm", 0.24, 1.15, 0.33, 0.046, 0.022, "skin", { 0, 2.4 } },
        { "thigh", 0.1, 0.92, 0.44, 0.082, 0.1, "trousers" },
        { "shin", 0.1, 0.48, 0.48, 0.066, 0.061, "trousers", { -2.4, 0 } },
    } do
        local name, x, y, length, radius, share, color, bend = table.unpack(row --[[@as any[] ]])
        table.insert(LIMBS, {
            name = name .. (side < 0 and "Left" or "Right"), parent = bend and #LIMBS or 1,
            pivot = vector.create(side * x, y, 0), center = vector.create(side * x, y - length / 2, 0),
            shape = { capsule = { radius, length - radius } }, share = share, color = color, bend = bend,
        })
    end
end

-- What is fixed to the head: each shape, its place, and its colour.
local FEATURES = {
    { { cylinder = { 0.122, 0.08 } }, vector.create(0, 0.095, 0) },
    { { box = { 0.19, 0.016, 0.12 } }, vector.create(0, 0.062, -0.14) },
}

---The angle of each limb against its parent, about X.
---@param phase number of the stride, rad
---@param swing number how far the legs swing, rad
---@param crouch number from 0 to 1
---@param aims boolean whether the right arm is held ahead
---@return number[]
function limbs.angles(phase, swing, crouch, aims)
    local all = { -0.9 * crouch, 0.7 * crouch }
    for _, side in ipairs { -1, 1 } do
        local step, lift = side * swing * math.sin(phase), swing * math.max(0, side * math.cos(phase))
        local isRaised = aims and side > 0
        table.insert(all, (isRaised and 0.75 or -0.8 * step) + 0.9 * crouch)
        table.insert(all, isRaised and 0.9 or 0.15 + 0.7 * swing)
        table.insert(all, step + 2.3 * crouch)
        table.insert(all, -1.4 * lift - 2.3 * crouch)
    end
    return all
end

---@param part sunder.Part
---@param turns number[]
---@param crouch number
---@param height number m
function limbs.pose(part, turns, crouch, height)
    local pivots, pitches, origin, scale = {}, {}, part.offset, height / HEIGHT
    for index, limb in ipairs(LIMBS) do
        local parent = limb.parent
        pivots[index], pitches[index] = limb.pivot + vector.create(0, -0.54, 0.2) * crouch, turns[index]
        if parent then
            pivots[index] = pivots[parent] + sunder.rotate({ pitch = pitches[parent] }, limb.pivot - LIMBS[parent].pivot)
            pitches[index] += pitches[parent]
        end
        local rotation = { pitch = pitches[index] }
        local center = pivots[index] + sunder.rotate(rotation, limb.center - limb.pivot)
        sunder.prop(part, limb.name, { position = center * scale - origin, rotation = rotation })
        for nth, feature in ipairs(limb.name == "head" and FEATURES or {}) do
            local position = (center + sunder.rotate(rotation, feature[2])) * scale - origin
            sunder.prop(part, "hat" .. nth, { position = position, rotation = rotation })
        end
    end
end

---@param shape table
---@param scale number
---@return table
local function scaled(shape, scale)
    local kind, size = next(shape)
    if type(size) == "number" then return { [kind] = size * scale } end
    local sizes = {}
    for index, length in ipairs(assert(size)) do sizes[index] = length * scale end
    return { [kind] = sizes }
end

---Spawns ten jointed limbs.
---@param feet vector
---@param rotation any
---@param velocity vector
---@param colors player.Colors?
---@param size { height: number?, mass: number? }?
---@return sunder.Body[]
function limbs.ragdoll(feet, rotation, velocity, colors, size)
    local scale, mass = (size and size.height or HEIGHT) / HEIGHT, size and size.mass or MASS
    local bodies, origin = {}, sunder.rotate({ yaw = 0 }, feet) + vector.create(0, 0.04, 0)
    for index, limb in ipairs(LIMBS) do
        bodies[index] = sunder.spawn {
            shape = scaled(limb.shape, scale), mass = mass * limb.share,
            color = colors and colors[limb.color] or COLORS[limb.color],
            position = origin + sunder.rotate(rotation, limb.center * scale), rotation = rotation, velocity = velocity,
            material = "rubber", restitution = 0, drag = 0.3, invulnerable = true, tags = { "ragdoll" },
        }
        if limb.parent then
            sunder.joint {
                type = limb.bend and "hinge" or "ball", a = bodies[limb.parent], b = bodies[index], hidden = true,
                anchorA = origin + sunder.rotate(rotation, limb.pivot * scale),
                axis = sunder.rotate(rotation, limb.bend and { 1, 0, 0 } or { 0, 1, 0 }),
                limits = limb.bend or { -0.6, 0.6 }, swing = not limb.bend and (limb.name == "head" and 0.7 or 1.4) or nil,
                -- A limb tears off under many tonnes, and does not prop the load up.
                maxForce = 1250 * mass,
                -- The friction of a joint, N·m.
                motor = { speed = 0, maxForce = scale * mass / MASS },
            }
        end
    end
    -- Dead straight, it would balance on its shins.
    bodies[1].spin = sunder.rotate(rotation, { -1.5, 0, 0.5 })
    return bodies
end

---Draws a character as a person.
---@param body sunder.Body
---@param colors player.Colors?
---@param height number m
function limbs.dress(body, colors, height)
    local part, scale = body.parts[1], vector.one * (height / HEIGHT)
    sunder.look(body, { hidden = true })
    for _, limb in ipairs(LIMBS) do
        local color = colors and colors[limb.color] or COLORS[limb.color]
        sunder.prop(part, limb.name, { shape = limb.shape, color = color, scale = scale })
    end
    for nth, feature in ipairs(FEATURES) do
        sunder.prop(part, "hat" .. nth, { shape = feature[1], color = colors and colors.hat or COLORS.hat, scale = scale })
    end
    limbs.pose(part, limbs.angles(0, 0, 0, false), 0, height)
end

return limbs
