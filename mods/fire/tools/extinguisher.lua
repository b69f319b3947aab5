local burning = require("lib/burning")

-- The ticks between two tries to put a fire out.
local PERIOD = 4
-- The jet is a cone of this many rays around the aim, so walls stop it.
local RAYS = 48
local GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
-- A cell of a solid counts as hot when it is this much warmer than the air, K.
local HOT = 100
-- From where a part burns to where its flame shows, m.
local FLAME = vector.create(0, 0.15, 0)

---@param use player.Use
local function stop(use) sunder.loop(nil, "extinguisher " .. use.player.id) end

---Puts out and cools the first part along a ray.
---@param use player.Use
---@param from vector
---@param ray vector the way to go, and how far
local function douseAlong(use, from, ray)
    local radius = use.params.radius
    -- The foam carries a little farther.
    local hit = sunder.raycast(from, ray, vector.magnitude(ray) + radius / 2, use.body)
    if not hit then return end
    if not hit.body.solid then return sunder.extinguish(hit.part) end
    -- A solid is one part, so a cold face must shield the cells behind it. Through a hot face the foam soaks in.
    local voxel = sunder.voxel(hit.body, hit.point - hit.normal * 0.005)
    if not voxel or voxel.heat < HOT then return end
    sunder.extinguish(hit.part, hit.point + vector.normalize(ray) * (radius / 2), radius)
end

---Drops foam on each flame that the jet has a clear line to. Its rays miss a match, and only graze the top of a bale.
---@param use player.Use
---@param from vector
---@param length number m
local function douseFlames(use, from, length)
    local radius = use.params.radius
    for _, part in ipairs(burning.parts()) do
        for _, point in ipairs(part.flames) do
            local ray = point + FLAME - from
            local ahead = vector.dot(ray, use.direction)
            if ahead <= 0 or ahead > use.params.range then continue end
            if vector.magnitude(ray - use.direction * ahead) > radius * math.min(ahead / length, 1) then continue end
            if sunder.raycast(from, ray, vector.magnitude(ray), use.body) then continue end
            douseAlong(use, point + FLAME, -FLAME)
        end
    end
end

---@param use player.Use
---@param from vector
---@param length number m
local function douse(use, from, length)
    -- A nozzle that is inside a part throws nothing.
    if length <= 0 then return end
    local aim = sunder.lookAt(use.direction)
    for index = 0, RAYS do
        -- An even spiral over the end of the jet. It turns with each try, to find the thin parts between its rays.
        local angle, offset = index * GOLDEN_ANGLE + use.ticks / PERIOD, use.params.radius * math.sqrt(index / RAYS)
        douseAlong(use, from, sunder.rotate(aim, { offset * math.cos(angle), offset * math.sin(angle), -length }))
    end
    douseFlames(use, from, length)
end

---@param use player.Use
local function spray(use)
    if not use.from then return end
    local range, direction = use.params.range, use.direction
    local distance = use.hit and use.hit.distance or range
    -- The pointer reaches any distance, so its jet starts near what it points at.
    local skipped = use.body and 0 or math.max(distance - range / 2, 0)
    local from, length = use.from + direction * skipped, math.min(distance - skipped, range)
    local nozzle = from + sunder.rotate(sunder.lookAt(direction), { 0.2, -0.16, -0.7 })
    sunder.particles {
        position = nozzle, direction = direction, spread = 0.12, shape = "puff", count = 2, speed = 3.4 * length,
        drag = 3, gravity = 0.05, lifetime = 0.9, size = 0.1, endSize = 1.3 * use.params.radius,
        color = "#f4f6f8a0", endColor = "#f4f6f800",
    }
    sunder.loop(nil, "extinguisher " .. use.player.id, { file = "sounds/spray.wav", position = from, volume = 0.6 })
    if use.ticks % PERIOD == 0 then douse(use, from, length) end
end

require("player:lib/tool")("extinguisher", { press = spray, hold = spray, release = stop, leave = stop })
