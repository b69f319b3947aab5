---Collects the events of one name.
---@param event string
---@param filter table?
---@return table[]
local function record(event, filter)
    local heard = {}
    sunder.on(event, filter or {}, function(e) table.insert(heard, e) end)
    return heard
end

---The mean height of the parts that are still alive.
---@param parts sunder.Part[]
---@return number
local function meanHeight(parts)
    local sum, count = 0, 0
    for _, part in ipairs(parts) do
        if part.alive then sum, count = sum + part.position.y, count + 1 end
    end
    return sum / count
end

test("demo: the ball wrecks everything, the rod snaps, and the scenario is won", function()
    scenario("demo")
    local crates, panes = record("break", { name = "crate" }), record("break", { name = "pane" })
    local statues, snaps = record("break", { name = "statue" }), record("jointBreak", { userData = "rod" })
    local scores, endings = record("demo:score"), record("finish")
    step(40)
    assert(#scores == 0, "nothing breaks before the ball is let go")
    step(560)
    assert(#crates >= 3 and #panes == 1 and #statues == 1 and #snaps == 1)
    assert(#statues[1].pieces == 10, "the statue falls into its designed pieces")
    -- Five weights of 75 kg pull 3.68 kN, and six pull 4.41 kN.
    assert(#sunder.find("load").parts == 6)
    near(snaps[1].force, 6 * 75 * 9.81, 150)
    assert(scores[#scores].total == 10 * #crates + 50 + 100 + 25)
    assert(endings[1].outcome == "won")
end)

test("demo: it has all seven joints, and the turntable turns", function()
    scenario("demo")
    local types = {}
    for _, body in ipairs(sunder.bodies()) do
        for _, joint in ipairs(body.joints) do
            types[joint.type] = true
        end
    end
    for _, name in ipairs { "rod", "rope", "fixed", "hinge", "slider", "ball", "spring" } do
        assert(types[name], name)
    end
    step(60)
    near(math.abs(sunder.find("turntable").spin.y), 0.3, 0.03)
end)

test("demo: an action pushes the ball", function()
    scenario("demo")
    local ball = sunder.find("ball")
    -- In free fall, only the push moves it sideways: 30 kN on 8 t for half a second.
    for _, joint in ipairs(ball.joints) do
        sunder.despawn(joint)
    end
    ball.position = { 0, 20, 0 }
    sunder.press("pushRight")
    step(31)
    near(ball.velocity.x, 30e3 / 8000 * 0.5, 0.07)
end)

test("range: each weapon wears the plates by its own rule", function()
    scenario("range")
    -- The parts of each target: its sill, then its plates from front to back.
    local lanes = {}
    for _, name in ipairs { "kinetic", "pierce", "blast", "ram" } do
        lanes[name] = sunder.find(name).parts
    end
    local wheels = record("break", { name = "wheel" })
    local blasted = record("damage", { name = "blast", kind = "blast" })
    local hits = record("roundHit", { body = sunder.find("kinetic") })
    step(330)
    -- Each round that gets past the falling plates spends its 14, front to back.
    local rounds, spent = {}, 0
    for _, e in ipairs(hits) do
        if not rounds[e.round] then rounds[e.round], spent = true, spent + 14 end
    end
    assert(spent > 100)
    for layer = 1, 5 do
        near(sunder.health(lanes.kinetic[layer + 1]), math.clamp(100 * layer - spent, 0, 100), 1)
    end
    -- 9 rounds of 10 each cross three plates.
    for layer, health in ipairs { 10, 10, 10, 100, 100 } do
        near(sunder.health(lanes.pierce[layer + 1]), health, 0.01)
    end
    -- The second plate is 1.25 m away, behind one that is destroyed, and shields the third.
    assert(#blasted == 2 and not lanes.blast[2].alive and blasted[2].part == lanes.blast[3])
    near(blasted[2].amount, 220 * (1 - 1.25 / 2.8) * 0.65, 1)
    assert(not lanes.ram[2].alive and lanes.ram[6].alive)
    assert(#wheels >= 2 and wheels[1].body.alive and #wheels[1].body.joints == 0, "wheels come off whole")
end)

test("demolition: the house severs and comes down", function()
    scenario("demolition")
    local house, severs = sunder.find("house"), record("sever")
    local parts = house.parts
    local standing = meanHeight(parts)
    step(300)
    assert(#severs > 0 and house.static and #house.parts < #parts / 4, "the name stays with the footing")
    assert(meanHeight(parts) < 0.6 * standing)
end)

test("barrels: all 1,000 explode, and no event is lost", function()
    scenario("barrels")
    local breaks, ends = record("break", { name = "barrel" }), record("destroyed", { name = "barrel" })
    local blasts = record("blast")
    for _ = 1, 48 do
        if #blasts < 1000 then step(10) end
    end
    local seen = {}
    for _, e in ipairs(breaks) do
        assert(not seen[e.body], "a barrel broke twice")
        seen[e.body] = true
    end
    assert(#breaks == 1000 and #ends == 1000 and #blasts == 1000)
    assert(sunder.find("barrel") == nil)
end)
