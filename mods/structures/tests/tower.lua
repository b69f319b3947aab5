local building = require("tower/building")

test("the tower has over 10,000 parts, and stands on columns that bear about what statics gives", function()
    local plan = { wide = 7, deep = 5, storeys = 16 }
    local tower = building.spawn(plan)
    local parts = #tower.parts
    for _ = 1, 100 do
        if tower.loadState ~= "solved" then step(5) end
    end
    assert(parts > 10000 and #tower.parts == parts and tower.loadState == "solved" and tower.load < 0.5)

    -- Each of the 48 columns has a section of 0.25 m², and bending can only add to the mean.
    local raft, peak = tower.parts[1], 0
    local mean = (tower.mass - raft.mass) * 9.81 / (48 * 0.25)
    for _, bond in ipairs(raft.bonds) do peak += bond.compression / 48 end
    assert(#raft.bonds == 48 and peak > 0.99 * mean and peak < 1.3 * mean, peak / mean)
end)

test("the charges bring it down into a heap that weighs what it did", function()
    scenario("tower")
    local tower, awake = assert(sunder.find("tower")), 0
    local before, after = tower.mass - tower.parts[1].mass, -tower.parts[1].mass
    for _ = 1, 780 do
        step()
        awake = math.max(awake, sunder.workload().awake)
    end
    -- Without the governor over 5,000 are awake.
    local budget = sunder.get("level", "awakeBudget")
    assert(awake >= budget and awake < 2 * budget, awake)
    for _, body in ipairs(sunder.bodies()) do
        -- A pane that lies under the heap may be pressed a few centimetres into the ground.
        assert(body.name or body.center.y > -0.05 and body.center.y < 18, `a piece of {body.mass} kg is at {body.center.y} m`)
        if body.name ~= "ground" then after += body.mass end
    end
    assert(after > 0.99 * before, after / before)
end)
