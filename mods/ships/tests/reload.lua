local Magazine = require("lib/magazine")
local testing = require("tests/lib/testing")
local ships = sunder.use("ships")

local AHEAD = { guns = true, point = { 0, 1.72, -100 } }

---@param ship sunder.Body
---@return number
local function rounds(ship)
    return ships.status(ship).guns.rounds
end

test("a turret fires 100 rounds a second, and gets 200 back for each 3 quiet seconds", function()
    local ship = testing.launch { parts = testing.gunboat() }
    ships.order(ship, AHEAD)
    step(270)
    near(rounds(ship), 50, 1)
    ships.order(ship, {})
    local left = rounds(ship)
    step(179)
    assert(rounds(ship) == left)
    step()
    assert(rounds(ship) == left + 200)
    step(180)
    assert(rounds(ship) == left + 400)
    step(180)
    assert(rounds(ship) == 500)
end)

test("an empty turret reloads with its trigger held", function()
    local ship = testing.launch { parts = testing.gunboat { magazine = { capacity = 10, batch = 8, delay = 1 } } }
    ships.order(ship, AHEAD)
    step(36)
    assert(rounds(ship) == 0)
    near(ships.status(ship).guns.reload, 0.5, 0.04)
    local most = 0
    for _ = 1, 36 do
        step()
        most = math.max(most, rounds(ship))
    end
    assert(most == 8)
end)

test("a shot wins over a reload that is due in the same tick, and starts the wait again", function()
    local magazine = Magazine.new { capacity = 5, batch = 2, delay = 3 }
    for _, fires in ipairs { true, false, false, true, false, false } do
        if fires then magazine:take() end
        magazine:tick(1)
    end
    assert(magazine.rounds == 3)
    magazine:tick(1)
    assert(magazine.rounds == 5)
end)

test("a bay holds 6 torpedoes, and gets 1 back after 10 quiet seconds", function()
    local ship = testing.launch { parts = testing.row { "torpedoBay", "controller" } }
    ships.order(ship, { torpedoes = true })
    step()
    ships.order(ship, {})
    step(599)
    assert(ships.status(ship).torpedoes.rounds == 5)
    step()
    assert(ships.status(ship).torpedoes.rounds == 6)
end)
