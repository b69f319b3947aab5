-- Which bodies are ships, which of their sections still work, and when a ship is out of the fight.

local frame = require("lib/frame")
local helm = require("lib/helm")

---@class Unit One working section.
---@field part sunder.Part
---@field params table
---@field [string] any

---@class Pilot
---@field tick fun(dt: number) Writes the ship's orders.
---@field stop? fun() The ship no longer answers.

---@class Ship
---@field body sunder.Body
---@field name? string
---@field side? string Ships of different sides are hostile. One with none is nobody's enemy.
---@field orders Orders
---@field pilot? "ai"|"player" Who flies it, until it no longer answers.
---@field memory table What its pilot remembers.
---@field flown? integer The last tick in which it was flown.
---@field frame Frame The body's, read once a tick like the next two.
---@field center vector
---@field velocity vector
---@field controllers Unit[]
---@field thrusters Unit[]
---@field turrets Unit[]
---@field bays Unit[]
---@field wasArmed boolean
---@field hadController boolean
---@field neutralized boolean
---@field envelope? {mass: number, count: integer, sections: Survey, value: Envelope}

---@class Torpedo
---@field body sunder.Body
---@field center vector As of its last tick.
---@field side? string

-- It enters `sunder.storage` with the first ship or torpedo, so that a world with none has nothing of this mod.
local kept = sunder.storage.roster or { ships = {}, torpedoes = {}, byBody = {} }

local roster = {
    ---@type Ship[] Oldest first.
    ships = kept.ships,
    ---@type Torpedo[] Those in flight.
    torpedoes = kept.torpedoes,
}

local PILOTS = { ai = "pilots/ai", player = "pilots/player" }

---@type table<sunder.Body, Ship>
local byBody = kept.byBody

-- Storage cannot hold functions, so a ship's pilot is made again from its memory.
---@type table<sunder.Body, Pilot>
local pilots = {}

---@param torpedo Torpedo
function roster.launch(torpedo)
    sunder.storage.roster = kept
    table.insert(roster.torpedoes, torpedo)
end

---@param list any[]
---@param item any
function roster.remove(list, item)
    local index = table.find(list, item)
    if index then table.remove(list, index) end
end

---@param body sunder.Body
---@return Ship?
function roster.get(body)
    return byBody[body]
end

---@param a {side: string?}
---@param b {side: string?}
---@return boolean
function roster.hostile(a, b)
    return a.side ~= nil and b.side ~= nil and a.side ~= b.side
end

---The hostile ships that are still in the fight, nearest first.
---@param ship Ship
---@return Ship[]
function roster.enemies(ship)
    local enemies, range, center = {}, {}, ship.body.center
    for _, other in ipairs(roster.ships) do
        if roster.hostile(ship, other) and not other.neutralized and other.body.alive then
            table.insert(enemies, other)
            range[other] = vector.magnitude(other.body.center - center)
        end
    end
    table.sort(enemies, function(a, b) return range[a] < range[b] end)
    return enemies
end

---@param event string
---@param ship Ship
local function announce(event, ship)
    sunder.emit(event, { body = ship.body, name = ship.name, side = ship.side })
end

---@param ship Ship
local function abandon(ship)
    local pilot = pilots[ship.body]
    if pilot and pilot.stop then pilot.stop() end
    ship.orders, ship.pilot, pilots[ship.body] = {}, nil, nil
end

---An armed ship is neutralized, and so defeated, when it loses its last weapon or its last controller.
---@param ship Ship
local function judge(ship)
    local disarmed = #ship.turrets + #ship.bays == 0
    local adrift = ship.hadController and #ship.controllers == 0
    if adrift then abandon(ship) end
    if ship.wasArmed and not ship.neutralized and (disarmed or adrift) then
        ship.neutralized = true
        announce("neutralized", ship)
        announce("defeated", ship)
    end
end

---Forgets a body that has ended. A ship that was still in the fight is defeated, unless a script removed it.
---@param e sunder.DestroyedEvent
function roster.strikeOff(e)
    local ship = byBody[e.body]
    if not ship then return end
    if e.reason ~= "despawned" and not ship.neutralized then
        if ship.wasArmed then announce("neutralized", ship) end
        announce("defeated", ship)
    end
    abandon(ship)
    ship.neutralized, byBody[e.body] = true, nil
    roster.remove(roster.ships, ship)
end

---Whether it is the editor's draft, in space.
---@param body sunder.Body
---@return boolean
local function isOnTrial(body)
    return sunder.scenario == "testRun" and #roster.ships == 1 and sunder.get(body, "gravity") == vector.zero
end

---@param body sunder.Body
---@return Ship
local function commission(body)
    local data = type(body.userData) == "table" and body.userData or {}
    ---@type Ship
    local ship = {
        body = body,
        name = body.name,
        side = data.side,
        frame = frame.new(body.position, body.rotation),
        center = body.center,
        velocity = body.velocity,
        orders = {},
        memory = {},
        controllers = {},
        thrusters = {},
        turrets = {},
        bays = {},
        wasArmed = false,
        hadController = false,
        neutralized = false,
    }
    -- A reload starts the sections of wrecks too. They stay off the roster.
    ship.neutralized = body.origin ~= body
    if ship.neutralized then return ship end
    sunder.storage.roster, byBody[body] = kept, ship
    table.insert(roster.ships, ship)
    local pilot = isOnTrial(body) and "player" or data.pilot
    if pilot and not PILOTS[pilot] then error('`userData.pilot` must be "ai" or "player"', 0) end
    ship.pilot = pilot
    return ship
end

---@param ship Ship
local function board(ship)
    if not ship.pilot or pilots[ship.body] then return end
    local data = ship.body.userData
    pilots[ship.body] = require(PILOTS[ship.pilot])(ship, type(data) == "table" and data or {})
end

---Lists a section among its ship's working ones, until it is disabled, cut off or destroyed.
---@param list "controllers"|"thrusters"|"turrets"|"bays"
---@param part sunder.Part
---@param params table
---@param unit table The behavior's state, which becomes its `Unit`.
---@return Ship ship
---@return boolean isNew False after a load, when the unit is as it was saved.
function roster.fit(list, part, params, unit)
    if sunder.loading and unit.ship then
        board(unit.ship)
        return unit.ship, false
    end
    local ship = byBody[part.body] or commission(part.body)
    board(ship)
    -- A reload starts a section afresh.
    roster.remove(ship[list], unit)
    table.clear(unit)
    unit.ship, unit.part, unit.params, unit.list = ship, part, params, list
    table.insert(ship[list], unit)
    ship.wasArmed = ship.wasArmed or list == "turrets" or list == "bays"
    ship.hadController = ship.hadController or list == "controllers"
    return ship, true
end

---Lets the pilot give orders and the helm steer. Whichever of a ship's sections ticks first does this for all.
---@param ship Ship
---@param dt number
local function fly(ship, dt)
    local now = sunder.tick()
    if ship.flown == now then return end
    local body = ship.body
    ship.flown, ship.frame = now, frame.new(body.position, body.rotation)
    ship.center, ship.velocity = body.center, body.velocity
    local pilot = pilots[body]
    if pilot then pilot.tick(dt) end
    if #ship.controllers > 0 then helm.steer(ship) end
end

---The callbacks that a behavior returns. A section that is cut off stays whole on its wreck, but never works again.
---@param ship Ship
---@param unit Unit
---@param work? fun(dt: number) Runs each tick while the section works.
---@param stopped? fun() Runs when it stops.
---@return sunder.Callbacks
function roster.callbacks(ship, unit, work, stopped)
    ---@param dt number
    local function tick(dt)
        fly(ship, dt)
        if work then work(dt) end
    end

    local function stop()
        roster.remove(ship[unit.list], unit)
        if stopped then stopped() end
        if ship.body.alive then judge(ship) end
    end

    return { tick = tick, disabled = stop, severed = stop, destroyed = stop }
end

return roster
