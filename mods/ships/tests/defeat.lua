local testing = require("tests/lib/testing")
local ships = sunder.use("ships")

---@return fun(): string counts Delivers waiting events, and counts `neutralized` and `defeated` so far.
local function tally()
    local neutralized, defeated = testing.listen("ships:neutralized"), testing.listen("ships:defeated")
    return function()
        step(2)
        return #neutralized .. " " .. #defeated
    end
end

---A row with a turret on its first section.
---@param sections string[]
---@return sunder.Body ship
---@return sunder.Part[] parts The turret is the last.
---@return fun(): string counts
local function warship(sections)
    local parts = testing.row(sections)
    table.insert(parts, { section = "turret", position = { 0, 1, parts[1].position[3] } })
    local ship = testing.launch { name = "Argo", parts = parts, userData = { side = "blue" } }
    return ship, ship.parts, tally()
end

test("losing the last weapon neutralizes and defeats a ship, once each", function()
    local ship, parts, counts = warship { "torpedoBay", "controller", "hull" }
    sunder.damage(parts[4], 130)
    assert(counts() == "0 0")
    sunder.damage(parts[1], 100)
    assert(counts() == "1 1" and ship.alive)
    sunder.damage(parts[2], 100)
    assert(counts() == "1 1")
    sunder.damage(parts[3], 200)
    assert(counts() == "1 1" and not ship.alive)
end)

test("losing the last controller neutralizes a ship, and silences its guns", function()
    local ship, parts, counts = warship { "hull", "controller", "controller" }
    ships.order(ship, { guns = true, point = { 0, 2, -100 } })
    sunder.damage(parts[3], 100)
    assert(counts() == "0 0")
    sunder.damage(parts[2], 100)
    assert(counts() == "1 1")
    local left = ships.status(ship).guns.rounds
    step(30)
    assert(left < 500 and ships.status(ship).guns.rounds == left)
end)

test("a gun platform that never had a controller is in the fight until its gun goes", function()
    local _, parts, counts = warship { "hull", "hull" }
    sunder.damage(parts[2], 200)
    assert(counts() == "0 0")
    sunder.damage(parts[3], 130)
    assert(counts() == "1 1")
end)

test("a ship destroyed outright is neutralized and defeated once", function()
    local ship, _, counts = warship { "hull", "controller" }
    sunder.breakNow(ship)
    assert(counts() == "1 1" and #ships.list() == 0)
end)

test("a collapse disables a ship's sections, and defeats it once", function()
    local ship, parts, counts = warship { "hull", "controller", "hull", "hull", "hull" }
    sunder.set(ship, "collapseThreshold", 0.9)
    sunder.damage(parts[1], 150)
    step(30)
    assert(counts() == "1 1" and not ship.alive)
end)

test("a despawned ship is not defeated", function()
    local ship, _, counts = warship { "hull", "controller" }
    sunder.despawn(ship)
    assert(counts() == "0 0" and #ships.list() == 0)
end)

test("an unarmed ship is never neutralized, and is defeated only when it is destroyed", function()
    local neutralized, defeated = testing.listen("ships:neutralized"), testing.listen("ships:defeated")
    local parts = testing.row { "controller", "hull" }
    local ship = testing.launch { name = "Mule", parts = parts, userData = { side = "blue" } }
    sunder.damage(ship.parts[1], 100)
    step(2)
    assert(#defeated == 0)
    sunder.damage(ship.parts[1], 200)
    step(2)
    assert(#neutralized == 0 and #defeated == 1 and defeated[1].name == "Mule" and defeated[1].side == "blue")
end)

test("the side with the controller keeps the name, and the larger wreck goes inert", function()
    local counts = tally()
    local parts = {
        { section = "controller" },
        { section = "lightHull", position = { 1, 0, 0 } },
        { section = "hull", position = { 2, 0, 0 } },
        { section = "turret", position = { 2, 1, 0 } },
        { section = "thruster", position = { 2, 0, 1 } },
    }
    local ship = testing.launch { name = "Argo", parts = parts }
    parts = ship.parts
    sunder.damage(parts[2], 60)
    local wreck = parts[3].body
    assert(counts() == "1 1" and sunder.find("Argo") == parts[1].body and wreck ~= ship and wreck.name == nil)

    testing.butt({ 0, 0, -30 }, { 40, 40, 1 })
    local hits, velocity = testing.listen("roundHit"), wreck.velocity
    ships.order(ship, { throttle = 1, guns = true, point = { 0, 2, -30 } })
    step(60)
    near(wreck.velocity, velocity, 0.01)
    assert(#hits == 0 and ships.status(wreck) == nil)
    sunder.breakNow(wreck)
    assert(counts() == "1 1")
end)
