local testing = require("tests/lib/testing")
local ships = sunder.use("ships")

test("a ship accelerates at its thrust over its mass, up to the speed cap", function()
    local parts = testing.row { "controller", { section = "thruster", params = { thrust = 20e3 } } }
    local ship = testing.launch { parts = parts }
    ships.order(ship, { throttle = 1 })
    step(30)
    local before = ship.velocity
    step(30)
    near(ship.velocity - before, { 0, 0, -20e3 / 2000 / 2 }, 0.01)
    step(200)
    near(ship.velocity.z, -sunder.setting("speedCap"), 0.05)
end)

test("the helm holds a ship straight on one thruster that is off to the side", function()
    local parts = { { section = "controller" }, { section = "thruster", position = { 1, 0, 0 } } }
    local ship = testing.launch { parts = parts }
    ships.order(ship, { throttle = 1 })
    step(60)
    near(sunder.rotate(ship.rotation, { 0, 0, -1 }), { 0, 0, -1 }, 0.02)
end)
