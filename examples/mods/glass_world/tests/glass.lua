test("wood weighs what glass does", function()
    near(sunder.spawn { shape = { box = { 1, 1, 1 } }, material = "wood" }.mass, 2500, 0.1)
end)

test("hits on it count three times, and on steel once", function()
    local wood = sunder.spawn { shape = { sphere = 1 }, material = "wood", health = 100 }
    local steel = sunder.spawn { shape = { sphere = 1 }, material = "steel", health = 100, position = { 5, 0, 0 } }
    near(sunder.damage(wood, 10), 30, 1e-4)
    near(sunder.damage(steel, 10), 10, 1e-4)
end)

test("a crate bursts into 14 shards in place of its planks", function()
    assert(#sunder.breakNow(sunder.spawn { blueprint = "crate" }) == 14)
end)
