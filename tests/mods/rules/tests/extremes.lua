test("the shipped effects show a break that is farther out than anything can be spawned", function()
    local far = sunder.spawn { shape = { box = { 9, 9, 9 } }, position = { 1e6, 0, 0 }, velocity = { 600, 0, 0 } }
    step(2)
    assert(far.position.x > 1e6 and #sunder.breakNow(far) > 0)
    step(1)
    assert(sunder.particleCount() > 0)
end)

test("a needle has the inertia of a rod", function()
    for seed = 1, 20 do
        math.randomseed(seed)
        local needle = sunder.spawn { shape = { box = { 1e5, math.random() + 0.3, 0.4 } }, mass = 12 }
        for _, piece in sunder.breakNow(needle) do
            assert(piece.inertia == piece.inertia)
            sunder.despawn(piece)
        end
    end
    near(sunder.spawn({ shape = { box = { 1e5, 1, 1 } }, mass = 12 }).inertia / vector.create(2, 1e10, 1e10), vector.one, 1e-3)
end)
