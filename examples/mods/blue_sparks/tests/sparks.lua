test("a scratch, too light for base's sparks, arcs until it is healed", function()
    local block = sunder.spawn { shape = { sphere = 1 }, static = true, health = 100, damageEffects = { "sparks" } }
    sunder.damage(block, 10)
    step(10)
    assert(sunder.particleCount() > 0)
    sunder.heal(block, 10)
    step(30)
    assert(sunder.particleCount() == 0)
end)
