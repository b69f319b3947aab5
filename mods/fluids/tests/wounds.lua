local build = require("base:lib/build")
local feel = require("lib/feel")
local fluids = require("lib/fluids")
local wounds = require("lib/wounds")

---Cuts the top off a standing block and takes it away, which leaves one wound of 0.25 m² that faces up.
---@param material string
---@param x number?
---@return sunder.Body
local function stump(material, x)
    local body = sunder.spawn {
        material = material, position = { x or 0, 0.25, 0 },
        parts = {
            { shape = { box = { 0.5, 0.5, 0.5 } }, anchored = true },
            { shape = { box = { 0.5, 0.5, 0.5 } }, position = { 0, 0.5, 0 } },
        },
    }
    sunder.despawn(sunder.cut(body.bonds[1])[1])
    return body
end

---@return table[]
local function recordStains()
    local stains = {}
    sunder.on("fluids:stain", function(e) table.insert(stains, e) end)
    return stains
end

test("a material with no fluid stays dry", function()
    build.ground()
    local stains = recordStains()
    stump("steel")
    step(3)
    assert(wounds.count() == 0 and sunder.particleCount() == 0 and feel.trauma() == 0)
    step(120)
    assert(#stains == 0)
end)

for material, fluid in pairs { machinery = "oil", radiator = "coolant", flesh = "blood" } do
    test(material .. " stains the floor with " .. fluid .. ", and then stops for good", function()
        build.ground()
        local stains = recordStains()
        stump(material)
        step(fluids.get(fluid).clot + 125)
        local count = #stains
        assert(count > 50 and wounds.count() == 0 and sunder.particleCount() == 0)
        for _, stain in ipairs(stains) do
            assert(stain.fluid == fluid)
            near(stain.position.y, 0, 1e-3)
        end
        step(120)
        assert(#stains == count)
    end)
end

test("blood pulses 80 times a minute, each pulse weaker, down to exactly nothing", function()
    local blood, starts, peaks = fluids.get("blood"), {}, {}
    for age = 0, 2 * blood.clot do
        local pressure = wounds.pressure(blood, age)
        if pressure > 0 and (age == 0 or wounds.pressure(blood, age - 1) == 0) then table.insert(starts, age) end
        peaks[#starts] = math.max(peaks[#starts] or 0, pressure)
        assert(pressure >= 0 and pressure <= 1 and (age < blood.clot or pressure == 0))
    end
    assert(#starts == math.ceil(blood.clot / 45))
    for beat = 2, #starts do
        assert(starts[beat] - starts[beat - 1] == 3600 / 80 and peaks[beat] < peaks[beat - 1])
    end
    assert(peaks[1] > 0.95 and peaks[#peaks] < 0.05)
end)

test("the bleeding follows its part, and ends with it", function()
    build.ground()
    local body = stump("flesh")
    step(130)
    body.position = { 50, 0.25, 0 }
    step(60)
    local stains = recordStains()
    step(60)
    assert(#stains > 0)
    for _, stain in ipairs(stains) do
        near(stain.position, { 50, 0, 0 }, 0.5)
    end
    sunder.despawn(body)
    step(2)
    assert(wounds.count() == 0)
end)

test("the many faces of one cut are one wound on each side", function()
    local body = sunder.spawn { shape = { box = { 0.5, 1, 0.5 } }, material = "flesh", fracture = { cells = 40 } }
    sunder.strike(body, { kind = "plane", point = { 0, 0, 0 }, normal = { 0, 1, 0 } })
    step(2)
    assert(wounds.count() == 2)
end)

test("a thousand wounds at once throw no more than the settings allow", function()
    for index = 1, 1000 do
        stump("flesh", index)
    end
    local before = 0
    for _ = 1, 30 do
        step()
        assert(wounds.count() <= sunder.setting("maxWounds"))
        assert(sunder.particleCount() - before <= sunder.setting("dropsPerTick"))
        before = sunder.particleCount()
    end
    assert(wounds.count() == sunder.setting("maxWounds") and before > 0)
end)

test("the camera swings along the wound's normal, by the square of a trauma that fades to nothing", function()
    stump("flesh")
    step()
    for age = 0, 40 do
        local trauma = math.max(0, 1 - age / 30)
        near(feel.trauma(), trauma)
        near(feel.offset(), { 0, 0.12 * trauma ^ 2 * math.cos(2 * math.pi * age / 8), 0 }, 1e-5)
        step()
    end
    assert(feel.trauma() == 0)
end)

test("hit-stop goes with the blow, and blows in quick succession earn none", function()
    local up = vector.create(0, 1, 0)
    assert(feel.blow(0.5, up) == 2)
    step()
    assert(feel.blow(0.4, up) == 0)
    step(30)
    assert(feel.blow(1, up) == 4 and feel.trauma() == 1)
end)

test("a mod can add a fluid or change one, and is told what is wrong with it", function()
    fluids.define("sap", { color = "#d9a520", period = 90 })
    fluids.define("oil", { clot = 60 })
    assert(fluids.get("sap").period == 90 and fluids.get("sap").fastest == 40)
    assert(fluids.inside("machinery").clot == 60 and fluids.inside("machinery").period == 24)
    for expected, fields in pairs {
        ["`colour` .* is not one of .*color"] = { colour = "#ffffff" },
        ["`color` .* must be"] = { color = "red" },
        ["`period` .* whole number from 1"] = { period = 0.5 },
        ["`jet` .* number from 0"] = { jet = 0 / 0 },
    } do
        local ok, problem = pcall(fluids.define, "bad", fields)
        assert(not ok and problem:find(expected), problem)
    end
    assert(fluids.get("bad") == nil)
end)
