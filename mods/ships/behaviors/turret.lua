-- A turret leads its mark, and fires once its barrels bear and nothing friendly is in the way.

local Magazine = require("lib/magazine")
local Mount = require("lib/mount")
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
    local body, always = ship.body, sunder.setting("allGunsFire")
    local mount, magazine = Mount.new(part, params.joints), Magazine.new(not always and params.magazine or nil)
    unit.mount, unit.magazine, unit.loaded = mount, magazine, params.loaded

    local section, dwell = nil, 0
    local masked, nextLook = false, 0
    -- Seconds until the next round is due. Below 0, a round is that late.
    local wait, shots = 0, 0
    local round = { source = body, lifetime = params.lifetime }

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
        local muzzle, direction = mount:muzzle(shots)
        local offset = aim - mount.muzzles[shots % #mount.muzzles + 1].hinge.position
        if vector.dot(direction, geometry.direction(offset)) < math.cos(params.tolerance) then return false end
        nextLook = nextLook - dt
        if nextLook <= 0 then
            local from, along = sunder.toWorld(part, muzzle), sunder.rotate(part.rotation, direction)
            masked, nextLook = gunnery.masked(ship, from, along, vector.magnitude(offset)), LOOK_INTERVAL
        end
        return not masked
    end

    local function fire()
        local load, rotation, position, velocity = params.rounds[unit.loaded], part.rotation, part.position, body.velocity
        round.kind, round.damage, round.color = unit.loaded, load.damage, load.color
        while wait <= 0 and magazine:take() do
            local muzzle, direction = mount:muzzle(shots)
            local flight = sunder.rotate(rotation, vector.normalize(direction + scatter() * params.spread)) * params.muzzleSpeed
            -- A round that fell due between two ticks has already flown a little.
            round.position = position + sunder.rotate(rotation, muzzle) - flight * wait
            round.velocity = velocity + flight
            sunder.fire(round)
            wait, shots = wait + 1 / params.rate, shots + 1
        end
    end

    ---@param dt number
    local function work(dt)
        unit.loaded = ship.orders.round or unit.loaded
        local from = part.position
        local mark, velocity, trigger = chooseMark(from, dt)
        local lead, seconds
        if mark then lead, seconds = geometry.lead(mark - from, velocity - body.velocity, params.muzzleSpeed) end
        local aim = lead and sunder.toLocal(part, from + lead)
        mount:track(aim, dt)

        if always or (trigger and aim and seconds <= params.lifetime and bears(aim, dt)) then fire() end
        wait = (wait > 0 and wait - dt or 0)
        magazine:tick(dt)
    end

    return roster.callbacks(ship, unit, work)
end
