-- What a turret shoots at, and whether it may.

local roster = require("lib/roster")

local gunnery = {}

-- The share of a turret's choices that go to a weapon or a controller. The rest go anywhere on the hull.
local VITAL_SHARE = 0.35
local VITALS = { "turrets", "bays", "controllers" }

---The nearest hostile torpedo within range that is coming closer.
---@param ship Ship
---@param from vector
---@param range number
---@return sunder.Body?
function gunnery.threat(ship, from, range)
    local nearest
    for _, torpedo in ipairs(roster.torpedoes) do
        local offset, body = torpedo.center - from, torpedo.body
        local distance = vector.magnitude(offset)
        if distance < range and roster.hostile(ship, torpedo) and body.alive then
            if vector.dot(offset, body.velocity - ship.velocity) < 0 then nearest, range = body, distance end
        end
    end
    return nearest
end

---A section of the target to aim at. Aiming at its centre would bore one hole, and then fire through that.
---@param target sunder.Body
---@return sunder.Part?
function gunnery.pickSection(target)
    local ship = roster.get(target)
    local units = ship and math.random() < VITAL_SHARE and ship[VITALS[math.random(#VITALS)]]
    if units and #units > 0 then return units[math.random(#units)].part end
    local parts = target.parts
    return parts[math.random(math.max(#parts, 1))]
end

---Whether the first thing in a line of fire is the ship's own hull, or a friend's.
---@param ship Ship
---@param from vector
---@param direction vector
---@param distance number
---@return boolean
function gunnery.masked(ship, from, direction, distance)
    local hit = sunder.raycast(from, direction, distance)
    local other = hit and hit.body ~= ship.orders.target and roster.get(hit.body)
    return other == ship or (other and ship.side ~= nil and other.side == ship.side) or false
end

return gunnery
