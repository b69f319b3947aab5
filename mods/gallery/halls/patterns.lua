-- The four patterns. Wood and glass name theirs in their material.
local exhibit = require("lib/exhibit")

local SLAB, MIDDLE = { box = { 1.1, 1.2, 0.2 } }, { 0, 0.6, 0 }

---@param body sunder.Body
---@param at vector
local function act(body, at) exhibit.explode(body, at + vector.create(0.1, 0.1, 0.1), 0.3) end

---@type gallery.Exhibit[]
return {
    {
        label = "Uniform", act = act,
        body = { shape = SLAB, position = MIDDLE, material = "brick", pieces = 24, fracture = { focus = 0 } },
    },
    {
        label = "Radial", act = act,
        body = {
            shape = { box = { 1.1, 1.2, 0.04 } }, position = MIDDLE, material = "glass", color = "#4fb4d8c0",
            pieces = 40,
        },
    },
    { label = "Splinters", act = act, body = { shape = SLAB, position = MIDDLE, material = "wood", pieces = 24 } },
    {
        label = "Slices", act = act,
        body = {
            shape = { sphere = 0.6 }, position = MIDDLE, material = "plastic", pieces = 7,
            fracture = { pattern = "slices", axis = { 1, 0.3, -0.2 }, focus = 0 },
        },
    },
}
