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

---@alias Survey {part: sunder.Part, offset: vector, half: vector}[]

---@param body sunder.Body
---@return Survey
local function survey(body)
    local sections = {}
    for index, part in ipairs(body.parts) do
        sections[index] = { part = part, offset = part.offset, half = part.size / 2 }
    end
    return sections
end

---@param body sunder.Body
---@param sections Survey It may list sections that have since gone.
---@return number
local function structuralArm(body, sections)
    local center, arm = body.center, 0
    local middle = sunder.toLocal(body, center)
    for _, section in ipairs(sections) do
        local part, half = section.part, section.half
        -- Every lost plate brings a ship here, so only a section that could be the farthest is asked where it is.
        local reach = vector.magnitude(section.offset - middle) + math.max(half.x, half.y, half.z)
        if reach > arm and part.alive and part.body == body then
            local offset = vector.abs(sunder.toLocal(part, center))
            -- What stepping from the section's centre to each of its outer faces adds to the squared distance.
            local faces = half * (offset * 2 + half)
            arm = math.max(arm, math.sqrt(vector.dot(offset, offset) + math.max(faces.x, faces.y, faces.z)))
        end
    end
    return arm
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

    local sections = known and known.mass >= body.mass and known.sections or survey(body)
    local moments, arm = body.inertia, structuralArm(body, sections)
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
    ship.envelope = { mass = body.mass, count = count, sections = sections, value = value }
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
