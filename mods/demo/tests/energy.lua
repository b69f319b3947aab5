test("crash: harder ground is dug less, and the hull pays the more", function()
    scenario("crash")
    local dug, taken = {}, {}
    sunder.on("impact", function(e)
        if not e.name then return end
        dug[e.name], taken[e.name] = (dug[e.name] or 0) + e.volume, (taken[e.name] or 0) + e.absorbed
    end)
    step(120)
    assert(dug.sand > dug.soil and dug.soil > dug.granite)
    assert(taken.sandHull < taken.soilHull and taken.soilHull < taken.graniteHull)
    -- 3 t at 60 m/s, after a fall of a little over 30 m.
    local arrived = 3000 * (60 ^ 2 / 2 + 9.81 * 32)
    for _, ground in ipairs { "sand", "soil", "granite" } do
        near(taken[ground] + taken[ground .. "Hull"], arrived, 0.03 * arrived)
    end
end)

test("blast: near panels break, far ones stand, and the push fades with distance", function()
    scenario("blast")
    local ground = assert(sunder.find("ground"))
    local whole, last = ground.volume, math.huge
    step(33)
    assert(not sunder.find("panel1") and sunder.find("panel6"))
    assert(ground.volume < whole - 1)
    for i = 1, 6 do
        local speed = vector.magnitude(assert(sunder.find("crate" .. i)).velocity)
        assert(speed < last and speed > 0)
        last = speed
    end
end)
