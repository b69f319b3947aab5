-- Drops in flight, and the stains that they leave.
local arc = require("lib/arc")
local state = require("lib/state")

local drops = {}

local FLIGHT_TIME = sunder.setting("flightTime")
local TICKS_PER_SECOND = 60
-- A grazing drop would draw an endless line.
local LONGEST_STRETCH = 4

-- The vectors of a stain to come are in its part's frame.
local due = state.due

---One draw sets both size and speed: many drops are small and fast, and a few are large and slow.
---@param fluid fluids.Fluid
---@param draw number from 0 to 1
---@return number diameter
---@return number speed
function drops.sample(fluid, draw)
    local bulk = draw * draw
    return math.lerp(fluid.smallest, fluid.largest, bulk), math.lerp(fluid.fastest, fluid.slowest, bulk)
end

---A random direction, spread evenly over a cone.
---@param axis vector a unit vector
---@param angle number from the axis to the rim, rad
---@return vector
function drops.scatter(axis, angle)
    local helper = math.abs(axis.y) < 0.9 and vector.create(0, 1, 0) or vector.create(1, 0, 0)
    local across = vector.normalize(vector.cross(axis, helper))
    local forward, turn = math.lerp(1, math.cos(angle), math.random()), 2 * math.pi * math.random()
    local sideways = across * math.cos(turn) + vector.cross(axis, across) * math.sin(turn)
    return axis * forward + sideways * math.sqrt(1 - forward * forward)
end

---A stain's length over its width: one over the sine of the angle of impact, as for a sphere's slanted shadow.
---@param velocity vector
---@param normal vector
---@return number
function drops.stretch(velocity, normal)
    local closing = math.abs(vector.dot(velocity, normal))
    return closing > 0 and math.clamp(vector.magnitude(velocity) / closing, 1, LONGEST_STRETCH) or LONGEST_STRETCH
end

---Throws one drop. It is drawn along the arc that is solved, and ends where its stain appears.
---@param fluid fluids.Fluid
---@param from vector
---@param velocity vector
---@param size number its diameter, m
---@param source sunder.Body?
function drops.throw(fluid, from, velocity, size, source)
    local path = { from = from, velocity = velocity, gravity = sunder.get("level", "gravity") }
    local landing = arc.land(path, FLIGHT_TIME, source)
    sunder.particles {
        position = from, direction = velocity, speed = math.min(vector.magnitude(velocity), 1e4), spread = 0,
        variety = 0, count = 1, size = size, color = fluid.color,
        lifetime = math.clamp(landing and landing.time or FLIGHT_TIME, 0.01, 30),
    }
    if not landing then return end

    local part, arriving = landing.part, velocity + path.gravity * landing.time
    local rotation = part.rotation
    -- A particle has flown for one tick when it is first drawn.
    local tick = sunder.tick() + math.floor(landing.time * TICKS_PER_SECOND)
    due[tick] = due[tick] or {}
    table.insert(due[tick], {
        fluid = fluid, part = part, position = sunder.toLocal(part, landing.point),
        normal = sunder.unrotate(rotation, landing.normal), direction = sunder.unrotate(rotation, arriving),
        radius = fluid.splash * size / 2, stretch = drops.stretch(arriving, landing.normal),
    })
end

---@param stain table one of `due`
local function land(stain)
    local part, rotation = stain.part, stain.part.rotation
    local position, normal = sunder.toWorld(part, stain.position), sunder.rotate(rotation, stain.normal)
    -- A slanted drop covers no more than one that falls straight.
    local radius = stain.radius / math.sqrt(stain.stretch)
    sunder.stain {
        target = part, position = position, normal = normal, direction = sunder.rotate(rotation, stain.direction),
        radius = radius, stretch = stain.stretch, color = stain.fluid.color,
    }
    sunder.emit("stain", {
        fluid = stain.fluid.id, part = part, position = position, normal = normal, radius = radius,
        stretch = stain.stretch,
    })
end

---Lands the drops that are due, and tells whether any are still to land.
---@param tick integer
---@return boolean
function drops.advance(tick)
    -- The order of `pairs` may be another after a load.
    local ticks = {}
    for when in pairs(due) do
        if when <= tick then table.insert(ticks, when) end
    end
    table.sort(ticks)
    for _, when in ipairs(ticks) do
        local stains = due[when]
        due[when] = nil
        for _, stain in ipairs(stains) do
            if stain.part.alive then land(stain) end
        end
    end
    return next(due) ~= nil
end

return drops
