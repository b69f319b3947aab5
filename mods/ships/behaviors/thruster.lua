-- A thruster pushes the ship from where it sits, so a ship that loses one side's has to steer against the other's.

local frame = require("lib/frame")
local geometry = require("lib/geometry")
local roster = require("lib/roster")
local wear = require("base:lib/wear")

-- The flame is redrawn only when it moves to another of this many lengths.
local FLAME_STEPS = 16
-- Thrust fades over the last this many m/s below the speed cap.
local CAP_FADE = 2

---A cone along +Z, from a ring at the origin to another at `length`.
---@param radius number
---@param endRadius number
---@param length number
---@return table shape
local function cone(radius, endRadius, length)
    local points = {}
    for step = 1, 10 do
        local x, y = math.cos(step * math.pi / 5), math.sin(step * math.pi / 5)
        table.insert(points, { x * radius, y * radius, 0 })
        table.insert(points, { x * endRadius, y * endRadius, length })
    end
    return { hull = points }
end

local NOZZLE_LENGTH = 0.55
local NOZZLE, FLAME = cone(0.28, 0.46, NOZZLE_LENGTH), cone(0.36, 0.03, 1)

---@param part sunder.Part
---@param params table
---@param unit Unit
---@return sunder.Callbacks
return function(part, params, unit)
    local ship, isNew = roster.fit("thrusters", part, params, unit)
    local body, speedCap, stern = ship.body, sunder.setting("speedCap"), part.size.z / 2
    local seat = frame.seat(part)
    if isNew then unit.throttle, unit.level, unit.strength, unit.twist = 0, 0, 1, vector.zero end

    sunder.prop(part, "nozzle", { shape = NOZZLE, position = { 0, 0, stern } })
    local mouth = { 0, 0, stern + NOZZLE_LENGTH }
    sunder.prop(part, "flame", { shape = FLAME, position = mouth, color = params.flameColor, glow = 3 })

    local function drawFlame()
        if part.level ~= unit.level then unit.level, unit.strength = part.level, wear.plumeStrength(part) end
        local step = math.ceil(unit.throttle * unit.strength * FLAME_STEPS)
        if step == unit.drawn then return end
        unit.drawn = step
        sunder.prop(part, "flame", { scale = { 1, 1, math.max(params.flameLength * step / FLAME_STEPS, 0.02) } })
    end

    if isNew then drawFlame() end

    ---@param dt number
    local function work(dt)
        local wanted = math.clamp(ship.orders.throttle or 0, 0, 1)
        if wanted == 0 and unit.throttle == 0 then return end
        unit.throttle += math.clamp(wanted - unit.throttle, -dt / params.spoolTime, dt / params.spoolTime)
        drawFlame()

        local position, velocity = frame.point(ship.frame, seat.origin), ship.velocity
        local force = frame.rotate(ship.frame, -seat.z) * (params.thrust * unit.throttle)
        -- At the cap it can still bend the ship's course or slow it.
        local course = geometry.direction(velocity)
        local excess = math.clamp(1 + (vector.magnitude(velocity) - speedCap) / CAP_FADE, 0, 1)
        force = force - course * (math.max(vector.dot(force, course), 0) * excess)
        sunder.force(body, force, position)
        unit.twist = vector.cross(position - ship.center, force)
    end

    return roster.callbacks(ship, unit, work, function() sunder.prop(part, "flame", nil) end)
end
