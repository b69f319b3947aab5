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
---@return sunder.Callbacks
return function(part, params)
    local ship, unit = roster.fit("turrets", part, params)
    local always = sunder.setting("allGunsFire")
    local mount, magazine = Mount.new(part, params.joints), Magazine.new(not always and params.magazine or nil)
    unit.mount, unit.magazine, unit.loaded = mount, magazine, params.loaded

    -- Where it sits on the ship, and where that is in the world.
    local seat, place = frame.seat(part), frame.IDENTITY
    local section, dwell = nil, 0
    local masked, nextLook = false, 0
    -- Seconds until the next round is due. Below 0, a round is that late.
    local wait, shots = 0, 0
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
        dwell = dwell - dt
        if dwell <= 0 or not (section and section.alive and section.body == target) then
            section, dwell = gunnery.pickSection(target), DWELL
        end
        return section and section.position, target.velocity, orders.guns
    end

    ---@param aim vector In the section's frame.
    ---@param dt number
    ---@return boolean
    local function bears(aim, dt)
        local muzzle, barrel = mount:muzzle(shots)
        local offset = aim - barrel.origin
        if vector.dot(-barrel.z, geometry.direction(offset)) < math.cos(params.tolerance) then return false end
        nextLook = nextLook - dt
        if nextLook <= 0 then
            local from, along = frame.point(place, muzzle), frame.rotate(place, -barrel.z)
            masked, nextLook = gunnery.masked(ship, from, along, vector.magnitude(offset)), LOOK_INTERVAL
        end
        return not masked
    end

    local function fire()
        local loaded = params.rounds[unit.loaded]
        round.kind, round.damage, round.color = unit.loaded, loaded.damage, loaded.color
        while wait <= 0 and magazine:take() do
            local muzzle, barrel = mount:muzzle(shots)
            local direction = vector.normalize(scatter() * params.spread - barrel.z)
            local flight = frame.rotate(place, direction) * params.muzzleSpeed
            -- A round that fell due between two ticks has already flown a little.
            round.position = frame.point(place, muzzle) - flight * wait
            round.velocity = ship.velocity + flight
            sunder.fire(round)
            wait, shots = wait + 1 / params.rate, shots + 1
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
        wait = wait > 0 and wait - dt or 0
        magazine:tick(dt)
    end

    return roster.callbacks(ship, unit, work)
end
