-- Bodies that were cut ahead. The blueprints are in content/gallery.ron.
local exhibit = require("lib/exhibit")

local v = vector.create
local CHIPS = { v(-0.4, 0.15, 0), v(0.45, -0.2, 0), v(0.15, 0.3, 0) }

---@param pieces integer
---@return gallery.Exhibit
local function bake(pieces)
    return {
        label = "Bake in " .. pieces,
        body = { blueprint = "galleryBake", position = { 0, 0.55, 0 }, pieces = pieces },
        act = function(body, at) exhibit.explode(body, at, 0.35) end,
    }
end

---@param pane sunder.Body
local function frame(pane)
    local bars = {}
    for _, side in ipairs { -1, 1 } do
        table.insert(bars, { shape = { box = { 2.2, 0.1, 0.12 } }, position = { 0, 0.8 * side, 0 } })
        table.insert(bars, { shape = { box = { 0.1, 1.5, 0.12 } }, position = { 1.05 * side, 0, 0 } })
    end
    sunder.spawn { parts = bars, bonds = "faces", position = pane.position, static = true, color = "#4a3423" }
end

---@type gallery.Exhibit[]
return {
    bake(3),
    bake(40),
    {
        label = "Anchored pane", dress = frame,
        body = { blueprint = "galleryPane", position = { 0, 0.85, 0 }, color = "#4fb4d8c0" },
        -- Each hit takes the cells that it can pay for, nearest first. The anchored ones take no hits.
        act = exhibit.series("chip", 0.8, CHIPS, function(pane, at, offset) sunder.damage(pane, 110, at + offset) end),
    },
}
