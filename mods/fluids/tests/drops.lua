local arc = require("lib/arc")
local build = require("base:lib/build")
local drops = require("lib/drops")
local fluids = require("lib/fluids")

local v = vector.create
local G = 9.81
local GRAVITY = v(0, -G, 0)

for _, id in ipairs { "blood", "oil", "coolant" } do
    test(id .. ": small drops are fast and large ones slow, from 8 to 40 m/s", function()
        local fluid, count = fluids.get(id), 2000
        local x, y, xx, yy, xy, small = 0, 0, 0, 0, 0, 0
        for _ = 1, count do
            local size, speed = drops.sample(fluid, math.random())
            assert(speed >= 8 and speed <= 40)
            x, y, xx, yy, xy = x + size, y + speed, xx + size * size, yy + speed * speed, xy + size * speed
            small += size < (fluid.smallest + fluid.largest) / 2 and 1 or 0
        end
        local pearson = (count * xy - x * y) / math.sqrt((count * xx - x * x) * (count * yy - y * y))
        assert(pearson < -0.9 and small > 0.6 * count)
        near(select(2, drops.sample(fluid, 0)), 40)
        near(select(2, drops.sample(fluid, 1)), 8)
    end)
end

test("directions fill their cone and stay in it", function()
    for _, axis in ipairs { v(0, 1, 0), v(0, 0, -1), v(0.6, -0.8, 0) } do
        local sum = vector.zero
        for _ = 1, 2000 do
            local way = drops.scatter(axis, 0.5)
            near(vector.magnitude(way), 1, 1e-5)
            assert(vector.angle(way, axis) < 0.501)
            sum += way
        end
        -- The centroid of a spherical cap.
        near(sum / 2000, axis * ((1 + math.cos(0.5)) / 2), 0.02)
    end
end)

test("a level throw lands at v·√(2h/g), and a lob at v²·sin(2θ)/g", function()
    build.ground()
    step()
    for _, speed in ipairs { 0, 8, 40 } do
        local landing = arc.land({ from = v(0, 2, 0), velocity = v(speed, 0, 0), gravity = GRAVITY }, 2)
        near(landing.time, math.sqrt(4 / G), 1e-4)
        near(landing.point, { speed * math.sqrt(4 / G), 0, 0 }, 1e-3)
    end
    local lob = arc.land({ from = v(0, 1e-3, 0), velocity = v(0, 5, 5 * math.sqrt(3)), gravity = GRAVITY }, 2)
    near(lob.point, { 0, 0, 100 * math.sin(math.pi / 3) / G }, 5e-3)
end)

test("a drop meets a wall or a ceiling, with gravity or without", function()
    sunder.spawn { shape = { box = { 1, 20, 20 } }, position = { 4.5, 0, 0 }, static = true }
    sunder.spawn { shape = { box = { 4, 1, 4 } }, position = { 0, 3.5, 0 }, static = true }
    step()
    near(arc.land({ from = vector.zero, velocity = v(8, 0, 0), gravity = GRAVITY }, 2).point, { 4, -G / 8, 0 }, 1e-3)
    near(arc.land({ from = vector.zero, velocity = v(8, 0, 2), gravity = vector.zero }, 2).point, { 4, 0, 1 }, 1e-3)
    local up = arc.land({ from = vector.zero, velocity = v(0, 10, 0), gravity = GRAVITY }, 2)
    near(up.time, (10 - math.sqrt(100 - 6 * G)) / G, 1e-4)
    near(up.normal, { 0, -1, 0 }, 1e-4)
    assert(arc.land({ from = vector.zero, velocity = v(-8, 0, 0), gravity = GRAVITY }, 2) == nil)
    assert(arc.land({ from = vector.zero, velocity = vector.zero, gravity = vector.zero }, 2) == nil)
end)

test("a drop that just clears a table lands on the floor", function()
    local ground = build.ground()
    -- From 2 m at 8 m/s it is down to the table's 1 m after 3.61 m.
    sunder.spawn { shape = { box = { 3.5, 1, 2 } }, position = { 1.75, 0.5, 0 }, static = true }
    step()
    local landing = arc.land({ from = v(0, 2, 0), velocity = v(8, 0, 0), gravity = GRAVITY }, 2)
    assert(landing.part.body == ground)
    near(landing.point.x, 8 * math.sqrt(4 / G), 1e-3)
end)

test("a stain appears when its drop lands, drawn out by the angle of impact", function()
    build.ground()
    local stains = {}
    sunder.on("fluids:stain", function(e) table.insert(stains, e) end)
    sunder.on("tick", function(e) drops.advance(e.tick) end)
    step()
    local fall = math.sqrt(4 / G)
    -- It arrives 30° above the floor.
    local speed = G * fall * math.sqrt(3)
    drops.throw(fluids.get("oil"), v(0, 2, 0), v(speed, 0, 0), 0.02)
    step(math.floor(60 * fall) - 1)
    assert(#stains == 0 and sunder.particleCount() == 1)
    step(2)
    assert(#stains == 1 and stains[1].fluid == "oil" and sunder.particleCount() == 0)
    near(stains[1].position, { speed * fall, 0, 0 }, 1e-3)
    near(stains[1].stretch, 2, 1e-3)
end)
