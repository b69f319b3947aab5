-- A camera for a fight with no player: it looks over one ship's shoulder at its nearest enemy.

local geometry = require("lib/geometry")
local roster = require("lib/roster")

local director = {}

-- Where the camera sits, in metres behind, above and beside the ship.
local BEHIND, ABOVE, BESIDE = 38, 18, 16
-- The share of the way to its place that the camera moves in a tick.
local EASE = 0.04

---@param side string
---@return Ship? ship The side's oldest that is still in the fight.
local function flagship(side)
    for _, ship in ipairs(roster.ships) do
        if ship.side == side and not ship.neutralized then return ship end
    end
    return nil
end

---@param side string
function director.follow(side)
    local position, target
    sunder.on("tick", function()
        local ship = flagship(side)
        local enemy = ship and roster.enemies(ship)[1]
        if not (ship and enemy) then return end
        local toward = geometry.direction(enemy.center - ship.center)
        local place = ship.center - toward * BEHIND + geometry.UP * ABOVE + vector.cross(toward, geometry.UP) * BESIDE
        local focus = vector.lerp(ship.center, enemy.center, 0.4)
        position, target = vector.lerp(position or place, place, EASE), vector.lerp(target or focus, focus, EASE)
        sunder.camera { position = position, target = target }
    end)
end

return director
