local testing = require("tests/lib/testing")

---@param id string
---@return fun(): table? play Steps until the scenario ends or its `ticks` run out, and gives its `finish` event.
local function stage(id)
    local endings = testing.listen("finish")
    scenario(id)
    return function()
        for _ = 1, sunder.definition("scenario", id).ticks / 60 do
            if not endings[1] then step(60) end
        end
        return endings[1]
    end
end

test("a player who holds the trigger defeats the first raider", function()
    local defeats = testing.listen("ships:defeated")
    stage("dogfight")
    step()
    sunder.press("guns")
    while not defeats[1] do step(30) end
    assert(defeats[1].side == "raiders")
end)

test("the dogfight is won with the last raider", function()
    local play = stage("dogfight")
    step()
    for _, name in ipairs { "Gnat", "Tick", "Jackal" } do sunder.breakNow(assert(sunder.find(name))) end
    assert(assert(play()).outcome == "won")
end)

test("the dogfight is lost with the player's controllers", function()
    local play = stage("dogfight")
    step()
    for _, part in ipairs(sunder.find("Resolute").parts) do
        if part.section == "controller" then sunder.breakNow(part) end
    end
    assert(assert(play()).outcome == "lost")
end)

test("the fleet action ends with one side's four ships defeated", function()
    local defeats, victories = testing.listen("ships:defeated"), testing.listen("ships:victory")
    assert(stage("fleet")())
    local losses = 0
    for _, defeat in ipairs(defeats) do losses = losses + (defeat.side ~= victories[1].side and 1 or 0) end
    assert(#victories == 1 and losses == 4)
end)
