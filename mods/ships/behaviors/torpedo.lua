-- A torpedo arms, homes and goes off. Its lock is in its body's `userData`: a `target`, a `point`, or neither.

local geometry = require("lib/geometry")
local guidance = require("lib/guidance")
local roster = require("lib/roster")

-- How fast the nose swings onto the course, 1/s.
local WEATHERCOCK = 8
local TRAIL = {
    position = { 0, 0, 0.9 }, direction = { 0, 0, 1 }, spread = 0.08, speed = 30, count = 1, interval = 0.03,
    shape = "puff", size = 0.45, endSize = 1, color = "#ffc27a", endColor = "#60606000", glow = 2, lifetime = 0.8,
}

---@param part sunder.Part
---@param params table
---@param torpedo table Its state, which is also its entry in the roster.
---@return sunder.Callbacks
return function(part, params, torpedo)
    local body = part.body
    local lock = type(body.userData) == "table" and body.userData or {}
    local start, phase = body.center, math.random() * 2 * math.pi
    local nose = -body.bounds.min.z
    if not torpedo.body then
        torpedo.body, torpedo.side, torpedo.center, torpedo.age = body, lock.side, start, 0
        torpedo.target, torpedo.point = lock.target, geometry.vector(lock.point)
        roster.launch(torpedo)
    end
    sunder.emitter(part, "trail", TRAIL)

    ---The contact fuze measures to the skin of the locked body alone, so no other ship can set it off.
    ---@param position vector
    ---@param step number How far it flies in a tick. A fast one must go off before its nose gets there.
    ---@return boolean
    local function fuzed(position, step)
        local target, point = torpedo.target, torpedo.point
        if not target then return vector.magnitude(point - position) <= params.radius * params.pointFuze end
        local skin = sunder.closest(target, position)
        return vector.magnitude(skin - position) <= math.max(params.contactFuze, step + nose)
    end

    ---@param dt number
    local function tick(dt)
        local position, velocity = body.center, body.velocity
        local age = torpedo.age + dt
        torpedo.age, torpedo.center = age, position
        if age >= params.lifetime then return sunder.despawn(body) end

        -- When its target dies it flies on to where that was.
        local target = torpedo.target and torpedo.target.alive and torpedo.target or nil
        local point = target and target.center or torpedo.point
        torpedo.target, torpedo.point = target, point
        if not point then return end

        local isClear = age >= params.armTime and vector.magnitude(position - start) >= params.armDistance
        local armed = torpedo.armed or isClear
        torpedo.armed = armed
        if armed and fuzed(position, vector.magnitude(velocity) * dt) then
            sunder.blast { position = position, radius = params.radius, damage = params.damage, source = lock.launcher }
            return sunder.despawn(body)
        end

        -- It flies straight until it is armed, which takes it clear of its ship.
        local course = sunder.toWorld(body, geometry.FORWARD) - body.position
        local acceleration = course * (params.speed - vector.dot(velocity, course)) / dt
        if armed then
            local offset = point - position
            acceleration = guidance.steer(offset, velocity, target and target.velocity or vector.zero, params)
                + guidance.weave(offset, phase + age * params.weave.rate, params)
            body.spin = vector.cross(course, geometry.direction(velocity)) * WEATHERCOCK
        end
        sunder.force(body, geometry.limit(acceleration, params.acceleration) * body.mass)
    end

    local function gone() roster.remove(roster.torpedoes, torpedo) end
    return { tick = tick, destroyed = gone }
end
