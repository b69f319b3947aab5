-- A turret leads its mark, and fires once its barrels bear and nothing friendly is in the way.

local Magazine = require("lib/magazine")
local Mount = require("lib/mount")
local frame = require("lib/frame")
local geometry = require("lib/geometry")
local gunnery = require("lib/gunnery")
local roster = require("lib/roster")

-- Seconds that a turret stays on one section of its target.
local DWELL = 1.5
-- Seconds between looks along the line of fire.
local LOOK_INTERVAL = 0.1

---@return vector offset Within a cube of side 2.
local function scatter()
    return vector.create(math.random(), math.random(), math.random()) * 2 - vector.one
end

---@param part sunder.Part
---@param params table
---@param unit Unit
---@return sunder.Callbacks
return function(part, params, unit)
    local ship, isNew = roster.fit("turrets", part, params, unit)
    local always = sunder.setting("allGunsFire")
    if isNew then
        unit.mount, unit.magazine = Mount.new(part, params.joints), Magazine.new(not always and params.magazine or nil)
        unit.loaded, unit.dwell, unit.masked, unit.nextLook = params.loaded, 0, false, 0
        -- Seconds until the next round is due. Below 0, a round is that late.
        unit.wait, unit.shots = 0, 0
    end
    -- A save keeps no metatables.
    local mount, magazine = setmetatable(unit.mount, Mount), setmetatable(unit.magazine, Magazine)

    -- Where it sits on the ship, and where that is in the world.
    local seat, place = frame.seat(part), frame.IDENTITY
    local round = { source = ship.body, lifetime = params.lifetime }

    ---@param from vector
    ---@param dt number
    ---@return vector? position
    ---@return vector velocity
    ---@return boolean? trigger
    local function chooseMark(from, dt)
        local orders = ship.orders
        local threat = orders.defend and gunnery.threat(ship, from, params.defenseRange)
        if threat then return threat.center, threat.velocity, true end
        local target = orders.target
        if not (target and target.alive) then return orders.point, vector.zero, orders.guns end
        unit.dwell -= dt
        local section = unit.section
        if unit.dwell <= 0 or not (section and section.alive and section.body == target) then
            unit.section, unit.dwell = gunnery.pickSection(target), DWELL
        end
        return unit.section and unit.section.position, target.velocity, orders.guns
    end

    ---@param aim vector In the section's frame.
    ---@param dt number
    ---@return boolean
    local function bears(aim, dt)
        local muzzle, barrel = mount:muzzle(unit.shots)
        local offset = aim - barrel.origin
        if vector.dot(-barrel.z, geometry.direction(offset)) < math.cos(params.tolerance) then return false end
        unit.nextLook -= dt
        if unit.nextLook <= 0 then
            local from, along = frame.point(place, muzzle), frame.rotate(place, -barrel.z)
            unit.masked = gunnery.masked(ship, from, along, vector.magnitude(offset))
            unit.nextLook = LOOK_INTERVAL
        end
        return not unit.masked
    end

    local function fire()
        local loaded = params.rounds[unit.loaded]
        round.kind, round.damage, round.color = unit.loaded, loaded.damage, loaded.color
        while unit.wait <= 0 and magazine:take() do
            local muzzle, barrel = mount:muzzle(unit.shots)
            local direction = vector.normalize(scatter() * params.spread - barrel.z)
            local flight = frame.rotate(place, direction) * params.muzzleSpeed
            -- A round that fell due between two ticks has already flown a little.
            round.position = frame.point(place, muzzle) - flight * unit.wait
            round.velocity = ship.velocity + flight
            sunder.fire(round)
            unit.wait, unit.shots = unit.wait + 1 / params.rate, unit.shots + 1
        end
    end

    ---@param dt number
    local function work(dt)
        unit.loaded = ship.orders.round or unit.loaded
        place = frame.compose(ship.frame, seat)
        local from = place.origin
        local mark, velocity, trigger = chooseMark(from, dt)
        local lead, seconds
        if mark then lead, seconds = geometry.lead(mark - from, velocity - ship.velocity, params.muzzleSpeed) end
        local aim = lead and frame.unrotate(place, lead)
        mount:track(aim, dt)

        if always or (trigger and aim and seconds <= params.lifetime and bears(aim, dt)) then fire() end
        unit.wait = unit.wait > 0 and unit.wait - dt or 0
        magazine:tick(dt)
    end

    return roster.callbacks(ship, unit, work)
end
