-- The three materials of the mod `fluids`. Nothing here draws a drop: the wounds do.
local v = vector.create

---Bores from the front, and at a slant, so that the exit sprays the wall beside it.
---@param body sunder.Body
---@param at vector
local function puncture(body, at)
    local middle, way = at + v(0, 0.25, 0), v(0.9, 0.1, -0.45)
    sunder.bore(body, { from = middle - way, to = middle + way, radius = 0.07, flare = 0.5 })
end

---@type gallery.Exhibit[]
return {
    {
        label = "Oil", act = puncture,
        body = {
            shape = { cylinder = { 0.4, 1.2 } }, position = { 0, 0.6, 0 }, material = "machinery", static = true,
        },
    },
    {
        label = "Coolant", act = puncture,
        body = {
            shape = { box = { 0.7, 1.2, 0.5 } }, position = { 0, 0.6, 0 }, material = "radiator", static = true,
        },
    },
    {
        label = "Blood",
        body = {
            shape = { capsule = { 0.3, 0.8 } }, position = { 0, 0.7, 0 }, material = "flesh", static = true,
        },
        act = function(body, at)
            sunder.strike(body, {
                kind = "plane", point = at + v(0, 0.15, 0), normal = v(0.7, 1, -0.5), direction = v(-0.6, 1, 0.3),
                speed = 2,
            })
        end,
    },
}
