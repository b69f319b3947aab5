-- One slab with even cells, and one dial turned up on each.
local exhibit = require("lib/exhibit")

---@param label string
---@param fracture table
---@return gallery.Exhibit
local function dial(label, fracture)
    fracture.spread, fracture.focus = fracture.spread or 0, fracture.focus or 0
    return {
        label = label,
        body = {
            shape = { box = { 1.1, 1.2, 0.25 } }, position = { 0, 0.6, 0 }, material = "marble", color = "#4f74a8",
            pieces = 20, fracture = fracture,
        },
        act = function(body, at) exhibit.explode(body, at + vector.create(-0.3, 0.3, 0.1), 0.25) end,
    }
end

return {
    dial("Focus", { focus = 1 }),
    dial("Spread", { spread = 1 }),
    dial("Weak axis", { weakAxis = { 0, 1, 0 }, weakness = 0.9 }),
    dial("Roughness", { roughness = 1 }),
    dial("Rounding", { rounding = 1 }),
}
