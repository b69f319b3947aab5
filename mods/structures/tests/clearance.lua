---Clicks the named columns, fires, and gives the verdict.
local function play(names)
    scenario("clearance")
    local verdict
    sunder.on("finish", function(e) verdict = e end)
    step()
    for _, name in ipairs(names) do
        for _, part in ipairs(sunder.find("tower").parts) do
            if part.name == name then input { from = part.position + vector.create(1, 0, 0), toward = part.position, click = true } end
        end
        step()
    end
    input { down = "f" }
    while not verdict do step(30) end
    return verdict
end

test("par can be made", function()
    local verdict = play { "C1", "C2", "C3", "B2" }
    assert(verdict.outcome == "won" and string.find(verdict.message, "4 charges: par"), verdict.message)
end)

test("a tower that is felled to the side misses the plot", function()
    local verdict = play { "A3", "B3", "C3", "B2" }
    assert(verdict.outcome == "lost" and string.find(verdict.message, "outside the plot"), verdict.message)
end)

test("a second click takes a charge off, and one charge leaves the tower up", function()
    local verdict = play { "C1", "C2", "C3", "B2", "C1", "C2", "C3" }
    assert(verdict.outcome == "lost" and string.find(verdict.message, "still up"), verdict.message)
end)
