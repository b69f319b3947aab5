local tools = require("lib/tools")

local v = vector.create
local AWAY = v(0, 0, -1)

---@class gallery.Seen
---@field body sunder.Body
---@field at vector where it was put
---@field volume number when it was whole
---@field pieces sunder.Body[] every other body that it became

---Plays the scenario, and gives what became of each exhibit, by its label.
---@param ticks integer
---@return table<string, gallery.Seen>
local function play(ticks)
    scenario("gallery")
    local seen, byBody = {}, {}
    for _, body in ipairs(sunder.bodies()) do
        if body.name then
            seen[body.name] = { body = body, at = body.position, volume = body.volume, pieces = {} }
            byBody[body] = seen[body.name]
        end
    end
    step(ticks)
    for _, body in ipairs(sunder.bodies()) do
        if body.origin ~= body then table.insert(byBody[body.origin].pieces, body) end
    end
    return seen
end

---The mean of a measure over bodies.
---@param bodies sunder.Body[]
---@param measure fun(body: sunder.Body): number
---@return number
local function mean(bodies, measure)
    local sum = 0
    for _, body in ipairs(bodies) do
        sum += measure(body)
    end
    return sum / #bodies
end

---@param body sunder.Body
---@return number
local function volume(body) return body.volume end

---@param body sunder.Body
---@return number height over width
local function tallness(body)
    local size = body.bounds.max - body.bounds.min
    return size.y / size.x
end

---Whether an exhibit has matter in line with a point of its face.
---@param seen gallery.Seen
---@param x number
---@param y number
---@return boolean
local function covers(seen, x, y)
    local point = seen.at + v(x, y, 0)
    return vector.magnitude(sunder.closest(seen.body, point) - point) < 1e-3
end

test("each exhibit comes apart, and keeps its volume", function()
    -- No sliver may be retired for being lain on.
    sunder.set("world", "crushRatio", math.huge)
    local count = 0
    for label, seen in pairs(play(200)) do
        if label ~= "ground" then
            count += 1
            assert(#seen.pieces > 0, label)
            local left = seen.body.alive and seen.body.volume or 0
            near(left + #seen.pieces * mean(seen.pieces, volume), seen.volume, 2e-3 * seen.volume)
        end
    end
    assert(count == 27)
end)

test("the patterns and the dials shape the pieces", function()
    local seen = play(140)
    assert(mean(seen.Splinters.pieces, tallness) > 3 * mean(seen.Uniform.pieces, tallness))
    assert(mean(seen["Weak axis"].pieces, tallness) < mean(seen.Rounding.pieces, tallness) / 2)
    assert(#seen.Slices.pieces == 7 and #seen.Radial.pieces == 40)

    ---@param label string
    ---@return number
    local function unevenness(label)
        local pieces = seen[label].pieces
        return mean(pieces, function(piece) return math.abs(piece.volume - mean(pieces, volume)) end)
    end
    assert(unevenness("Spread") > 1.5 * unevenness("Rounding") and unevenness("Focus") > 2 * unevenness("Rounding"))
    -- Roughness and rounding are only drawn.
    near(unevenness("Roughness"), unevenness("Rounding"))
end)

test("the models have their own volumes, and the ring and the arch their holes", function()
    local seen = play(1)
    -- Pappus's theorem; a half annulus on two piers; a seat, four legs and two slats.
    near(seen["A hole"].volume, 2 * math.pi ^ 2 * 0.45 * 0.17 ^ 2, 0.025)
    near(seen["Own proxy"].volume, 0.4 * (math.pi / 2 * (0.7 ^ 2 - 0.4 ^ 2) + 2 * 0.3 * 0.65), 0.025)
    near(seen["Open shells"].volume, 0.72 ^ 2 * 0.1 + 0.01 * (2 * 0.58 + 2 * 1.3) + 2 * 0.46 * 0.16 * 0.06, 0.02)
    assert(#seen["Own proxy"].body.parts == 7)
    assert(not covers(seen["A hole"], 0, 0.62) and covers(seen["A hole"], 0.45, 0.62))
    assert(not covers(seen["Own proxy"], 0, 0.5) and covers(seen["Own proxy"], 0, 1.2))
end)

test("the urn's lid comes off whole, and one bake is read as 3 and as 40", function()
    local seen, lids = play(140), 0
    for _, piece in ipairs(seen["Texture and lid"].pieces) do
        if piece.parts[1].name == "lid" then
            lids += #piece.parts
            near(piece.parts[1].size, { 0.52, 0.31, 0.52 }, 0.02)
        end
    end
    assert(lids == 1)
    local coarse, fine = seen["Bake in 3"].pieces, seen["Bake in 40"].pieces
    assert(#coarse == 3 and #fine == 40 and #coarse[1].parts + #coarse[2].parts + #coarse[3].parts == 40)
end)

test("each hit takes more of the pane, and its anchored cells stay in the frame", function()
    local pane = play(80)["Anchored pane"]
    local cells, before = pane.body.parts, pane.volume
    for _ = 1, 3 do
        step(48)
        assert(pane.body.volume < before)
        before = pane.body.volume
    end
    local anchored = 0
    for _, cell in ipairs(cells) do
        anchored += cell.anchored and 1 or 0
    end
    -- A crack does not cross the frame, and the holes may have left several panels.
    for _, cell in ipairs(cells) do
        if cell.alive and cell.body == pane.body then sunder.damage(cell, 1e6) end
    end
    assert(anchored > 10 and #pane.body.parts == anchored)
    assert(covers(pane, 0.999, 0) and covers(pane, 0, 0.749) and not covers(pane, 0, 0))
end)

test("shards fall out of the pane", function()
    local pane = play(300)["Anchored pane"]
    ---@param shard sunder.Body
    ---@return number
    local function hanging(shard) return shard.center.y > pane.at.y - 0.5 and 1 or 0 end
    assert(mean(pane.pieces, hanging) < 0.25)
end)

test("each strike takes off what it reaches, and the foot stands", function()
    local seen = play(100)
    for label, gone in pairs {
        Projectile = { 0, 0.1 }, Slash = { 0.12, 0.27 }, Blade = { 0, 0.7 }, Blast = { 0.4, 0.5 }, Pull = { 0, 0.75 },
        Plane = { -0.5, 0.5 },
    } do
        assert(not covers(seen[label], table.unpack(gone)) and covers(seen[label], -0.6, -0.7), label)
    end
    assert(covers(seen.Projectile, 0, 0.7), "a projectile leaves a hole")
    -- The plane passes 0.95 m above the middle of the foot.
    near(seen.Plane.body.volume, 1.5 * 0.2 * 0.95, 1e-3)
end)

test("bores and boring rounds leave holes", function()
    local seen = play(200)
    assert(not covers(seen.Bore, -0.45, 0.35) and not covers(seen.Bore, 0.35, 0.05) and covers(seen.Bore, 0, -0.5))
    assert(#seen.Bore.pieces == 1 + 2 + 8)
    local plate = seen["Boring round"]
    assert(not covers(plate, -0.5, 0.4) and not covers(plate, 0.2, -0.4) and plate.body.volume > 0.9 * plate.volume)
end)

test("all three fluids stain", function()
    local stains = { oil = 0, coolant = 0, blood = 0 }
    sunder.on("fluids:stain", function(e) stains[e.fluid] += 1 end)
    play(240)
    assert(stains.oil > 20 and stains.coolant > 20 and stains.blood > 20)
end)

test("the key for mending puts everything back, and it stays whole", function()
    local before = play(120)
    sunder.press("mend")
    step(200)
    for label, seen in pairs(before) do
        near(sunder.find(label).volume, seen.volume)
    end
    for _, body in ipairs(sunder.bodies()) do
        assert(body.origin == body)
    end
end)

for key, tool in ipairs(tools) do
    test(string.format("tool %d, %s, takes matter off", key, tool.name), function()
        local body = sunder.spawn { shape = { box = { 1.5, 1.5, 0.2 } }, material = "brick", health = 100 }
        step()
        tool.use { body = body, part = body.parts[1], point = v(0, 0.3, 0.1), normal = -AWAY, direction = AWAY }
        step(5)
        assert(not body.alive or body.volume < 0.4495)
    end)
end
