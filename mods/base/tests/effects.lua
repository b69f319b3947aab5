-- The figures are Nova Protocol's: 8 crack buckets; sparks from level 0.35, every 0.9 s down to every 0.08 s;
-- a plume from 0.35 that fades to a quarter; 2 to 7 shards that last 2.5 s.
local wear = require("lib/wear")

---A static block of 100 hit points that wears one effect.
---@param effect string
---@return sunder.Part
local function block(effect)
    local def = { shape = { box = { 1, 1, 1 } }, static = true, health = 100, damageEffects = { effect } }
    return sunder.spawn(def).parts[1]
end

---Damages or heals a part to a level, and lets its effects hear of it.
---@param part sunder.Part
---@param level number
local function wearTo(part, level)
    local change = 100 * (level - part.level)
    if change > 0 then sunder.damage(part, change) else sunder.heal(part, -change) end
    step()
end

test("base spawns and shows nothing by itself", function()
    step(5)
    assert(#sunder.bodies() == 0 and sunder.particleCount() == 0)
end)

test("cracks follow round(7 × level), both ways", function()
    local part = block("cracks")
    for _, case in ipairs { { 0.05, 0 }, { 0.1, 1 }, { 0.45, 3 }, { 0.95, 7 }, { 0.3, 2 }, { 0, 0 } } do
        wearTo(part, case[1])
        near(part.look.cracks, case[2])
    end
end)

test("fewer crack buckets still span the shared eight", function()
    local part = block("cracks")
    sunder.set(part.body, "crackBuckets", 2)
    wearTo(part, 0.4)
    near(part.look.cracks, 0)
    wearTo(part, 0.6)
    near(part.look.cracks, 7)
end)

test("sparks start at 0.35, quicken, and stop when healed", function()
    local part = block("sparks")
    wearTo(part, 0.34)
    assert(not part.emitters.sparks)
    wearTo(part, 0.3501)
    near(part.emitters.sparks.interval, 0.9, 1e-3)
    assert(sunder.particleCount() > 0)
    wearTo(part, 0.9999)
    near(part.emitters.sparks.interval, 0.08, 1e-3)
    wearTo(part, 0.2)
    step(60)
    assert(not part.emitters.sparks and sunder.particleCount() == 0)
end)

test("a plume starts at 0.35 and fades to a quarter", function()
    local part = block("plume")
    wearTo(part, 0.34)
    assert(wear.plumeStrength(part) == 1 and not part.emitters.flame)
    wearTo(part, 0.3501)
    local full = part.emitters.flame.size
    wearTo(part, 0.9999)
    near(wear.plumeStrength(part), 0.25, 1e-3)
    near(part.emitters.flame.size / full, 0.25, 1e-3)
    wearTo(part, 0)
    assert(not next(part.emitters))
end)

test("the tuning keys move an effect", function()
    local part = block("sparks")
    sunder.set("world", "sparksLevel", 0)
    sunder.set("world", "sparksSlowest", 2.08)
    wearTo(part, 0.25)
    near(part.emitters.sparks.interval, 1.58, 1e-3)
end)

test("a part that is destroyed outright troubles no effect", function()
    local plate = sunder.spawn { static = true, parts = { { section = "plate" } } }
    sunder.fire { position = { 0, 0, -1 }, velocity = { 0, 0, 100 }, kind = "kinetic", damage = 500 }
    step(2)
    assert(not plate.alive)
end)

for _, kind in ipairs { "kinetic", "pierce" } do
    test("a " .. kind .. " round throws 2 to 7 shards for 2.5 s", function()
        block("spew")
        for _ = 1, 10 do
            sunder.fire { position = { -1, 0, 0 }, velocity = { 100, 0, 0 }, kind = kind, damage = 4 }
            step(145)
            assert(sunder.particleCount() >= 2 and sunder.particleCount() <= 7)
            step(10)
            assert(sunder.particleCount() == 0)
        end
    end)
end

test("the widest blast still has a fireball", function()
    sunder.blast { position = { 0, 0, 0 }, radius = 1e5, damage = 1 }
    step()
    assert(sunder.particleCount() > 0)
end)

test("a blast throws no shards", function()
    local part = block("spew")
    sunder.set("world", "spewLifetime", 20)
    sunder.blast { position = { -1, 0, 0 }, radius = 2, damage = 100 }
    step(1)
    assert(#part.body.marks == 1 and sunder.particleCount() > 0, "it leaves a mark and a fireball")
    step(300)
    assert(sunder.particleCount() == 0)
end)

test("a hail of rounds in one tick shows four puffs", function()
    sunder.spawn { shape = { box = { 1, 1, 1 } }, static = true }
    for _ = 1, 50 do sunder.fire { position = { -1, 0, 0 }, velocity = { 100, 0, 0 }, damage = 1 } end
    step()
    near(sunder.particleCount(), 4 * 3)
end)

test("a hit of any size, far from the origin and at speed, troubles no effect", function()
    sunder.set("world", "gravity", { 0, 0, 0 })
    local at, effects = vector.create(5e4, 0, 0), { "cracks", "sparks", "plume", "spew" }
    local shape = { box = { 2000, 2000, 2000 } }
    local body = sunder.spawn { shape = shape, position = at, health = 1e12, damageEffects = effects }
    body.velocity = { 0, 900, 0 }
    sunder.fire { position = at - vector.create(1001, 0, 0), velocity = { 9000, 0, 0 }, damage = 2e11 }
    sunder.blast { position = at, radius = 1e5, damage = 2e11 }
    step(2)
    local emitters = body.parts[1].emitters
    assert(emitters.sparks and emitters.flame)
end)

test("the narrowest blast still has a fireball", function()
    sunder.blast { position = { 0, 0, 0 }, radius = 1e-3, damage = 1 }
    step()
    assert(sunder.particleCount() > 0)
end)
