-- The attitude loop: one for the whole ship, however many controllers it has.

local envelope = require("lib/envelope")
local frame = require("lib/frame")
local geometry = require("lib/geometry")

local helm = {}

-- At the sustained rate nothing is left to brake with, so the helm asks for a little less.
local CRUISE = 0.9
-- The share of its acceleration that the helm counts on when it decides where to start braking.
local BRAKING = 0.6
-- How eagerly a ship that holds a heading rolls upright, rad/s.
local LEVELLING = 0.6

---The spin that the orders ask for, in the ship's frame.
---@param orders Orders
---@param axes Frame
---@param limits Envelope
---@return vector
local function wantedSpin(orders, axes, limits)
    local cruise = limits.sustained * CRUISE
    if not orders.heading then return geometry.limit(orders.turn or vector.zero, 1) * cruise end

    local turn = geometry.turn(geometry.FORWARD, frame.unrotate(axes, orders.heading), geometry.UP)
    local stoppable = math.sqrt(2 * BRAKING * envelope.available(limits, 0) * vector.magnitude(turn))
    local roll = geometry.FORWARD * (frame.unrotate(axes, geometry.UP).x * LEVELLING)
    return geometry.limit(geometry.limit(turn / limits.lag, stoppable) + roll, cruise)
end

---@param rows vector[] A symmetric matrix.
---@param v vector
---@return vector
local function times(rows, v)
    return rows[1] * v.x + rows[2] * v.y + rows[3] * v.z
end

---Turns a ship through the next tick.
---@param ship Ship
function helm.steer(ship)
    local body, limits = ship.body, envelope.of(ship)
    local axes, inertia = ship.frame, body.inertiaTensor
    local spin = frame.unrotate(axes, body.spin)
    local wanted = (wantedSpin(ship.orders, axes, limits) - spin) * limits.damping
    local acceleration = geometry.limit(wanted, envelope.available(limits, vector.magnitude(spin)))

    -- Euler's equation, less the twist of thrusters that are off the centre of mass.
    local torque = frame.rotate(axes, times(inertia, acceleration) + vector.cross(spin, times(inertia, spin)))
    for _, thruster in ipairs(ship.thrusters) do torque = torque - thruster.twist end
    sunder.torque(body, geometry.limit(torque, limits.torque))
end

return helm
