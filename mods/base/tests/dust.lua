local build = require("lib/build")

---Throws a steel cube of 0.5 m, 981 kg, at a floor, and counts the particles.
---@param floor string a material
---@param speed number m/s
---@return integer
local function land(floor, speed)
    sunder.spawn { shape = { box = { 9, 1, 9 } }, position = { 0, -0.5, 0 }, static = true, material = floor }
    local cube = { box = { 0.5, 0.5, 0.5 } }
    sunder.spawn { shape = cube, material = "steel", position = { 0, 0.3, 0 }, velocity = { 0, -speed, 0 } }
    step(6)
    return sunder.particleCount()
end

test("50 kJ on concrete raise dust, which settles", function()
    assert(land("concrete", 10) > 0)
    step(600)
    near(sunder.particleCount(), 0)
end)

test("2 kJ raise none", function() near(land("concrete", 2), 0) end)
test("steel on steel raises none", function() near(land("steel", 10), 0) end)

test("a hundred blows at once raise ten clouds", function()
    build.ground()
    for i = 1, 100 do
        local at = { 3 * i - 150, 0.3, 0 }
        sunder.spawn { shape = { box = { 0.5, 0.5, 0.5 } }, material = "steel", position = at, velocity = { 0, -10, 0 } }
    end
    step(6)
    near(sunder.particleCount(), 10 * 3)
end)
