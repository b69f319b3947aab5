local envelope = require("lib/envelope")
local testing = require("tests/lib/testing")
local ships = sunder.use("ships")

local LOAD = 8 * 9.81
local FORWARD, RIGHT = vector.create(0, 0, -1), vector.create(1, 0, 0)

---A bar of `length` cubes, with these controllers in its middle.
---@param length integer
---@param controllers table[] The `params` of each.
---@param position? number[]
---@return sunder.Body
local function bar(length, controllers, position)
    local sections = table.create(length, "hull")
    for index, params in ipairs(controllers) do
        sections[math.floor((length - #controllers) / 2) + index] = { section = "controller", params = params }
    end
    return testing.launch { parts = testing.row(sections), position = position }
end

---@param length integer
---@return number inertia Of a solid bar of 1 t cubes about its middle.
local function barInertia(length)
    return 1000 * length * (length ^ 2 + 1) / 12
end

---@param ship sunder.Body
---@return number acceleration In the first tick of a full yaw from rest.
local function onset(ship)
    ships.order(ship, { turn = { 0, 1, 0 } })
    step(2)
    return ship.spin.y * 60
end

test("a short hull turns as hard as its tips can bear", function()
    local ship = bar(7, { {} })
    near(ships.envelope(ship).arm, 3.5, 1e-4)
    near(onset(ship), LOAD / 35, 0.01)
end)

test("a long hull turns as hard as its torque allows", function()
    local ship = bar(41, { {} })
    near(ships.envelope(ship).inertia / barInertia(41), 1, 1e-3)
    near(onset(ship), 1501e3 / barInertia(41), 0.002)
end)

test("the inertia is the largest principal moment, however the hull lies in its frame", function()
    local parts, turn = {}, { yaw = 0.7, pitch = 0.4 }
    for index, part in ipairs(testing.row { "hull", "hull", "controller", "hull", "hull" }) do
        parts[index] = { section = part.section, position = sunder.rotate(turn, part.position), rotation = turn }
    end
    near(ships.envelope(testing.launch { parts = parts }).inertia / barInertia(5), 1, 1e-3)
end)

test("the two loads on the tip add as a vector", function()
    local ship, limit = bar(7, { {} }), LOAD / 35
    ships.order(ship, { turn = { 0, 1, 0 } })
    local rate, heaviest = 0, 0
    for _ = 1, 90 do
        step()
        heaviest = math.max(heaviest, math.sqrt(((ship.spin.y - rate) * 60) ^ 2 + rate ^ 4))
        rate = ship.spin.y
    end
    near(heaviest, limit, 0.01)
    assert(rate > 0.85 * math.sqrt(limit) and rate <= math.sqrt(limit), "it settles just under the sustained rate")
    near(envelope.available(ships.envelope(ship), math.sqrt(0.6 * limit)), 0.8 * limit, 1e-3)
end)

test("an over-spun hull sheds its rate at the full ceiling", function()
    local ship = bar(7, { {} })
    ship.spin = { 0, 4, 0 }
    step(31)
    near(ship.spin.y, 4 - LOAD / 35 / 2, 0.02)
end)

test("a hull that loses its tips turns sharper", function()
    local ship = bar(7, { {} })
    local parts = ship.parts
    sunder.damage(parts[1], 200)
    sunder.damage(parts[7], 200)
    step(30)
    near(onset(ship), LOAD / 25, 0.02)
end)

test("a section that is welded on lengthens the arm", function()
    local ship = bar(7, { {} })
    near(ships.envelope(ship).arm, 3.5, 1e-4)
    sunder.weld(ship, { section = "hull", position = { 0, 0, 4 } })
    near(ships.envelope(ship).arm, 4, 1e-4)
end)

test("more controllers add nothing to a short hull", function()
    near(onset(bar(7, { {}, {}, {} })), LOAD / 35, 0.01)
end)

test("torque adds up on a long hull, and falls with each controller lost", function()
    local ship = bar(51, { {}, {} })
    near(onset(ship), 2 * 1501e3 / barInertia(51), 0.002)
    local parts = testing.row { "controller", "controller", "hull" }
    local small = testing.launch { parts = parts, position = { 100, 0, 0 } }
    sunder.damage(small.parts[1], 100)
    step()
    near(ships.envelope(small).torque, 1501e3, 1)
    near(ships.envelope(small).lag, 0.5, 1e-6)
end)

test("a stack stretches the quickest lag by 1.5 - 0.5 / n, and keeps one controller's damping", function()
    local one = ships.envelope(bar(7, { { steeringLag = 0.4 } }))
    local four = ships.envelope(bar(7, { {}, { steeringLag = 0.4 }, {}, {} }, { 20, 0, 0 }))
    near(one.lag, 0.4, 1e-6)
    near(four.lag, 0.4 * (1.5 - 0.5 / 4), 1e-6)
    near(four.damping, one.damping, 1e-6)
end)

test("any stack parks on its heading without overshoot", function()
    for count = 1, 5, 2 do
        local ship = bar(7, table.create(count, {}), { 20 * count, 0, 0 })
        ships.order(ship, { heading = RIGHT })
        for _ = 1, 300 do
            step()
            assert(sunder.rotate(ship.rotation, FORWARD).z < 0.01, "it swung past")
        end
        near(sunder.rotate(ship.rotation, FORWARD), RIGHT, 0.01)
        near(ship.spin, vector.zero, 0.01)
    end
end)

test("the frigate needs all three of its controllers", function()
    local limits = ships.envelope(testing.launch { blueprint = "frigate" })
    assert(limits.propulsive > limits.structural and limits.propulsive * 2 / 3 < limits.structural)
end)
