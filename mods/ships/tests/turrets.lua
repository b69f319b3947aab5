local geometry = require("lib/geometry")
local roster = require("lib/roster")
local testing = require("tests/lib/testing")
local ships = sunder.use("ships")

---@param ship sunder.Body
---@return number
local function spent(ship)
    return 500 - ships.status(ship).guns.rounds
end

test("the lead closes a 3-4-5 triangle, and there is none for a target that outruns the round", function()
    local aim, seconds = geometry.lead(vector.create(0, 0, -80), vector.create(60, 0, 0), 100)
    near(aim, { 60, 0, -80 }, 1e-3)
    near(seconds, 1, 1e-5)
    assert(geometry.lead(vector.create(0, 0, -80), vector.create(0, 0, -120), 100) == nil)
end)

test("a turret hits a target that crosses 12 m while the round flies", function()
    local ship = testing.launch { parts = testing.gunboat { spread = 0 }, velocity = { 0, -5, 0 } }
    local hits = testing.listen("roundHit")
    ships.order(ship, { target = testing.butt({ -20, 5, -60 }, { 3, 3, 3 }, { 20, 0, 0 }), guns = true })
    step(60)
    ships.order(ship, {})
    step(60)
    assert(spent(ship) > 50 and #hits == spent(ship), ("%d hits of %d"):format(#hits, spent(ship)))
end)

test("a turret swings at its joint's speed, and holds fire until it bears", function()
    local ship = testing.launch { parts = testing.gunboat() }
    ships.order(ship, { point = { -100, 1.72, 0 }, guns = true })
    step(20)
    near(roster.get(ship).turrets[1].mount.hinges[1].angle, 3 * 20 / 60, 1e-4)
    assert(spent(ship) == 0)
    step(20)
    near(roster.get(ship).turrets[1].mount.hinges[1].angle, math.pi / 2, 1e-3)
    assert(spent(ship) > 0)
end)

test("a turret stops at its limit, and does not fire at what is below it", function()
    local ship = testing.launch { parts = testing.gunboat() }
    ships.order(ship, { point = { 0, -50, -50 }, guns = true })
    step(60)
    near(roster.get(ship).turrets[1].mount.hinges[2].angle, -0.2, 1e-6)
    assert(spent(ship) == 0)
end)

test("a turret does not fire through a friend", function()
    local ship = testing.launch { parts = testing.gunboat(), userData = { side = "blue" } }
    local parts = testing.row { "controller" }
    local friend = testing.launch { parts = parts, position = { 0, 1.72, -20 }, userData = { side = "blue" } }
    ships.order(ship, { point = { 0, 1.72, -100 }, guns = true })
    step(20)
    assert(spent(ship) == 0)
    sunder.despawn(friend)
    step(20)
    assert(spent(ship) > 0)
end)

test("changing the round changes 4 kinetic for 2 pierce", function()
    local ship = testing.launch { parts = testing.gunboat { spread = 0 } }
    local target, hits = testing.butt { 0, 1.72, -20 }, testing.listen("damage")
    ships.order(ship, { target = target, guns = true })
    step(30)
    assert(hits[1].kind == "kinetic")
    near(hits[1].amount, 4, 0.07)
    ships.order(ship, { target = target, guns = true, round = "pierce" })
    step(30)
    assert(hits[#hits].kind == "pierce")
    near(hits[#hits].amount, 2, 0.07)
end)

test("a wrong order is refused at the call", function()
    local ship = testing.launch { parts = testing.gunboat() }
    for _, wrong in ipairs { { gun = true }, { throttle = "full" }, { round = "plasma" } } do
        assert(not pcall(ships.order, ship, wrong))
    end
end)
