-- How hard a hull may turn. Nothing authors this: it follows from the hull's controllers, inertia and length.

---@class Envelope
---@field torque number Of all its working controllers, N·m.
---@field inertia number The largest principal moment, kg·m².
---@field arm number From the centre of mass to the outer face of the farthest section, m.
---@field propulsive number What the torque allows, rad/s².
---@field structural number What the tips can bear, rad/s².
---@field sustained number The rate at which turning alone loads the tips fully, rad/s.
---@field lag number Seconds that the nose trails its order.
---@field damping number How fast an error in the rate is closed, 1/s.

local envelope = {}

local GRAVITY = 9.81

---@param body sunder.Body
---@return number
local function structuralArm(body)
    local center, farthest = body.center, 0
    for _, part in ipairs(body.parts) do
        local offset = vector.abs(sunder.toLocal(part, center))
        local half = part.size / 2
        -- What stepping from the section's centre to each of its outer faces adds to the squared distance.
        local faces = half * (offset * 2 + half)
        farthest = math.max(farthest, vector.dot(offset, offset) + math.max(faces.x, faces.y, faces.z))
    end
    return math.sqrt(farthest)
end

---A ship's envelope as it stands. It is worked out again only after the hull or its controllers change.
---@param ship Ship
---@return Envelope
function envelope.of(ship)
    local body, count = ship.body, #ship.controllers
    local known = ship.envelope
    if known and known.mass == body.mass and known.count == count then return known.value end

    -- Controllers stack into one loop. Torque adds up; the quickest sets the response; the rest make it brake earlier.
    local torque, quickest = 0, math.huge
    for _, controller in ipairs(ship.controllers) do
        torque = torque + controller.params.torque
        quickest = math.min(quickest, controller.params.steeringLag)
    end
    local stackLimit = sunder.setting("stackLimit")
    local stack = stackLimit - (stackLimit - 1) / math.max(count, 1)

    local moments, arm = body.inertia, structuralArm(body)
    local inertia = math.max(moments.x, moments.y, moments.z)
    local structural = sunder.setting("loadLimit") * GRAVITY / (arm * sunder.setting("metersPerUnit"))
    local value = {
        torque = torque,
        inertia = inertia,
        arm = arm,
        propulsive = torque / inertia,
        structural = structural,
        sustained = math.sqrt(structural),
        lag = quickest * stack,
        -- Critical for one controller. It does not grow with the stack, or the loop would outrun the tick and ring.
        damping = 4 / quickest,
    }
    ship.envelope = { mass = body.mass, count = count, value = value }
    return value
end

---The angular acceleration left to a hull that is already turning. At the tip, the load of turning faster and the
---load of turning are at right angles: α² + ω⁴ ≤ structural².
---An over-spun hull gets it all back, so that it can recover.
---@param limits Envelope
---@param rate number rad/s.
---@return number
function envelope.available(limits, rate)
    local margin = limits.structural ^ 2 - rate ^ 4
    return math.min(limits.propulsive, margin > 0 and math.sqrt(margin) or limits.structural)
end

return envelope
