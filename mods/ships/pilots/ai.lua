-- A pilot that flies its patrol until a hostile ship comes in range, then circles that ship with its guns on it.

local flight = require("lib/flight")
local geometry = require("lib/geometry")
local roster = require("lib/roster")

-- What a ship's `userData` may set, besides `side`, `pilot` and `patrol`.
local DEFAULTS = {
    engageDelay = 0, -- seconds before it will attack
    leash = math.huge, -- metres from its start beyond which it does not chase
    orbit = 60, -- metres at which it circles its target
    patrolSpeed = 8,
    attackSpeed = 14,
    torpedoInterval = 9, -- seconds between salvoes
}

-- Seconds between decisions.
local THINK = 0.2
-- A waypoint is reached within this many metres.
local ARRIVED = 15
-- It steers away from ships within this many metres.
local ELBOW_ROOM = 30
-- No torpedo is launched at a target nearer than this, or the blast would reach back.
local SAFE_RANGE = 55

---@param ship Ship
---@return vector push Away from other ships, up to 1 long for each.
local function elbowRoom(ship)
    local push, center = vector.zero, ship.body.center
    for _, other in ipairs(roster.ships) do
        if other ~= ship and other.body.alive then
            local away = center - other.body.center
            push = push + geometry.direction(away) * math.max(1 - vector.magnitude(away) / ELBOW_ROOM, 0)
        end
    end
    return push
end

---@param ship Ship
---@param data table The body's `userData`.
---@return Pilot
return function(ship, data)
    local body, plan = ship.body, setmetatable(table.clone(data), { __index = DEFAULTS })
    local engageRange, gunRange = sunder.setting("engageRange"), sunder.setting("gunRange")
    local memory = ship.memory
    if not memory.home then
        memory.home, memory.waypoint, memory.age = body.center, 1, 0
        -- A fleet neither thinks nor launches all in one tick.
        memory.nextThought = math.random() * THINK
        memory.nextSalvo = plan.engageDelay + math.random() * plan.torpedoInterval
    end

    ---@return vector velocity
    local function patrol()
        local stop = plan.patrol and plan.patrol[memory.waypoint]
        if not stop then return vector.zero end
        local offset = geometry.vector(stop) - body.center
        if vector.magnitude(offset) < ARRIVED then memory.waypoint = memory.waypoint % #plan.patrol + 1 end
        return geometry.direction(offset) * plan.patrolSpeed
    end

    ---@return sunder.Body?
    local function chooseTarget()
        if memory.age < plan.engageDelay or ship.neutralized then return nil end
        for _, enemy in ipairs(roster.enemies(ship)) do
            local center = enemy.body.center
            if vector.magnitude(center - body.center) > engageRange then return nil end
            if vector.magnitude(center - memory.home) <= plan.leash then return enemy.body end
        end
        return nil
    end

    ---@param target sunder.Body
    ---@return vector velocity
    local function attack(target)
        local orders, offset = ship.orders, target.center - body.center
        local range, toward = vector.magnitude(offset), geometry.direction(offset)
        orders.guns = range < gunRange
        if range > SAFE_RANGE and memory.age >= memory.nextSalvo then
            orders.torpedoes, memory.nextSalvo = true, memory.age + plan.torpedoInterval
        end
        local closing = math.clamp(range / plan.orbit - 1, -1, 1)
        local around = geometry.direction(vector.cross(toward, geometry.UP)) * (1 - math.abs(closing))
        -- It follows a target that runs, but two ships that circle each other must not add up each other's speed.
        local fleeing = toward * math.max(vector.dot(target.velocity, toward), 0)
        return (toward * closing + around) * plan.attackSpeed + fleeing
    end

    ---@param dt number
    local function tick(dt)
        memory.age += dt
        if memory.age < memory.nextThought then return end
        memory.nextThought += THINK
        local target = chooseTarget()
        ship.orders = { target = target, defend = true }
        flight.match(ship, (target and attack(target) or patrol()) + elbowRoom(ship) * plan.attackSpeed)
    end

    return { tick = tick }
end
