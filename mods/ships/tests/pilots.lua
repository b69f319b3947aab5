local testing = require("tests/lib/testing")
local ships = sunder.use("ships")

---@param data table
---@param position? number[]
---@return sunder.Body
local function cutter(data, position)
    return testing.launch { blueprint = "cutter", position = position, userData = data }
end

test("the AI flies its patrol in order", function()
    local stops = { vector.create(0, 0, -40), vector.create(40, 0, -40) }
    local ship, reached = cutter { pilot = "ai", patrol = stops }, 0
    for _ = 1, 30 do
        step(30)
        if reached < 2 and vector.magnitude(ship.center - stops[reached + 1]) < 16 then reached = reached + 1 end
    end
    assert(reached == 2)
end)

test("the AI waits out its delay, then attacks the hostile ship and not the nearer friend or neutral", function()
    local ship = cutter { pilot = "ai", side = "red", engageDelay = 1 }
    cutter({ side = "red" }, { 40, 0, 0 })
    cutter({}, { -40, 0, 0 })
    local enemy = cutter({ side = "blue" }, { 0, 10, -80 })
    step(50)
    assert(ships.status(ship).target == nil)
    local hits = testing.listen("roundHit")
    step(30)
    assert(ships.status(ship).target == enemy)
    step(120)
    assert(hits[1].body == enemy)
end)

test("the AI does not chase past its leash", function()
    local ship = cutter { pilot = "ai", side = "red", leash = 50 }
    cutter({ side = "blue" }, { 0, 0, -80 })
    step(30)
    assert(ships.status(ship).target == nil)
end)

test("each of the player's keys does what the HUD says", function()
    local ship = testing.launch { blueprint = "corvette", userData = { pilot = "player" } }

    ---@param action string
    ---@param ticks integer
    local function hold(action, ticks)
        sunder.press(action, true)
        step(ticks)
        sunder.press(action, false)
        step()
    end

    hold("guns", 30)
    hold("torpedo", 1)
    hold("changeRound", 2)
    local state = ships.status(ship)
    assert(state.guns.rounds < 1000 and state.torpedoes.rounds == 10 and state.round == "pierce")

    hold("thrust", 60)
    assert(ship.velocity.z < -2)
    hold("brake", 480)
    assert(vector.magnitude(ship.velocity) < 1)

    local turns = { pitchUp = { 1, 0, 0 }, yawLeft = { 0, 1, 0 }, rollLeft = { 0, 0, 1 } }
    for action, axis in pairs(turns) do
        ship.spin = vector.zero
        hold(action, 15)
        near(vector.normalize(sunder.unrotate(ship.rotation, ship.spin)), axis, 0.1)
    end
end)

test("the player's guns hit only a target that is near the nose", function()
    testing.launch { blueprint = "corvette", userData = { pilot = "player", side = "blue" } }
    local enemy = cutter({ side = "red" }, { 60, 0, -60 })
    local hits = testing.listen("roundHit")
    sunder.press("guns")
    step(90)
    assert(#hits == 0)
    enemy.position = { 15, 0, -60 }
    step(90)
    assert(#hits > 0)
end)
