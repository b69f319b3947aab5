-- Five lanes, each running along +X.
local build = require("base:lib/build")
local weapons = require("range/weapons")

local LANES = {
    { label = "Kinetic", color = "#ffc247", build = weapons.kinetic },
    { label = "Pierce", color = "#6fd3ff", build = weapons.pierce },
    { label = "Blast", color = "#ff7a52", build = weapons.blast },
    { label = "Ram", color = "#c9a7ff", build = weapons.ram },
    { label = "Strength", color = "#9be37b", build = require("range/cart") },
}

local ground = build.ground()
for index, lane in ipairs(LANES) do
    local z = 3.2 * (index - 3)
    lane.build(z, lane.color)
    sunder.hud(lane.label, lane.label, { at = { -7.5, 1.8, z }, color = lane.color, size = 22 })
    -- A prop is only drawn, so a painted stripe is in nothing's way.
    sunder.prop(ground.parts[1], lane.label, {
        shape = { box = { 15, 0.02, 2.4 } }, position = { -1, 1, z }, color = "#5b5e5c",
    })
end
