local CUBE = { box = { 0.5, 0.5, 0.5 } }

---The first sounds in the next second.
---@return table[]
local function listen()
    for _ = 1, 60 do
        step()
        if #sunder.sounds() > 0 then break end
    end
    return sunder.sounds()
end

---Throws a body at a silent wall, with no gravity.
---@param def table
---@param speed number
---@return table[]
local function throw(def, speed)
    sunder.set("world", "gravity", { 0, 0, 0 })
    local wall = sunder.spawn { shape = { box = { 1, 9, 9 } }, position = { 2.5, 0, 0 }, static = true, impactSound = {} }
    def.velocity, def.position = { speed, 0, 0 }, { 1, 0, 0 }
    local body = sunder.spawn(def)
    local heard = listen()
    sunder.despawn(body)
    sunder.despawn(wall)
    return heard
end

test("every kind of matter has both sounds", function()
    for _, id in { "wood", "steel", "glass", "concrete", "sand", "rubber", "alumina", "bamboo", "basalt", "nylon" } do
        local material = sunder.definition("material", id)
        assert(material.impactSound and material.breakSound, id)
    end
end)

test("an impact sounds like its material, from where it happened", function()
    local heard = throw({ shape = CUBE, material = "steel" }, 3)
    assert(#heard == 1 and heard[1].file == "base:sounds/metal_hit.wav")
    near(heard[1].position, vector.create(2, 0, 0), 0.1)
end)

test("a part's own sound takes the place of its material's, and an empty list is silence", function()
    local own = throw({ shape = CUBE, material = "steel", impactSound = "sounds/soft_hit.wav" }, 3)
    assert(#own == 1 and own[1].file == "base:sounds/soft_hit.wav")
    near(#throw({ shape = CUBE, material = "steel", impactSound = {} }, 3), 0)
end)

test("eight times the energy is twice as loud, and an eighth of the size an octave higher", function()
    local light = throw({ shape = CUBE, mass = 100 }, 3)[1]
    near(throw({ shape = CUBE, mass = 800 }, 3)[1].volume / light.volume, 2, 0.05)
    near(throw({ shape = { box = { 0.0625, 0.0625, 0.0625 } }, mass = 100 }, 3)[1].pitch / light.pitch, 2, 0.26)
end)

test("a break is heard, and a hundred in one tick as four", function()
    for i = 1, 100 do
        sunder.breakNow(sunder.spawn { shape = CUBE, material = "glass", position = { 2 * i, 0, 0 }, pieces = 2 })
    end
    step()
    local breaks = 0
    for _, heard in sunder.sounds() do
        if heard.file == "base:sounds/glass_break.wav" then breaks += 1 end
    end
    near(breaks, 4)
end)

test("a blast is heard", function()
    sunder.blast { position = { 1, 2, 3 }, tnt = 1 }
    local heard = listen()[1]
    assert(heard.file == "base:sounds/blast.wav" and heard.position == vector.create(1, 2, 3))
end)

test("a script plays a sound, and is told of a file that is none", function()
    sunder.sound { file = "sounds/wood_hit.wav", pitch = 2 }
    assert(sunder.sounds()[1].pitch == 2 and sunder.sounds()[1].position == nil)
    local played, problem = pcall(sunder.sound, { file = "main.lua" })
    assert(not played and string.find(tostring(problem), "neither WAV nor Ogg Vorbis", 1, true))
end)
