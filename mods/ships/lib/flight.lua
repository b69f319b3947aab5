-- An autopilot for a ship whose thrusters all push forward: to change its velocity it has to point that way.

local flight = {}

-- An error in velocity smaller than this is left alone, m/s.
local SLACK = 0.5
-- The throttle is fully open for an error of this many m/s.
local FULL_THROTTLE = 4
-- It burns only with the nose within this cosine of where it should push.
local ALIGNED = 0.85

---Sets the heading and the throttle that bring a ship to a velocity.
---@param ship Ship
---@param velocity vector
function flight.match(ship, velocity)
    local orders = ship.orders
    local change = velocity - ship.velocity
    local size = vector.magnitude(change)
    orders.turn, orders.heading, orders.throttle = nil, nil, 0
    if size < SLACK then return end
    orders.heading = change / size
    if vector.dot(-ship.frame.z, orders.heading) > ALIGNED then
        orders.throttle = math.min(size / FULL_THROTTLE, 1)
    end
end

return flight
