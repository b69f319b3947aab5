local hearth = require("tests/lib/hearth")

test("the torch lights what is in reach", function()
    hearth.player("torch")
    local close, far = hearth.plank { 0, 1, -2 }, hearth.plank { 4, 1, -4 }
    hearth.useOn(far.position, 15)
    hearth.useOn(close.position, 2)
    assert(close.burning and not far.burning)
end)

test("the extinguisher puts out the wood and the hay that it is aimed at", function()
    hearth.player("extinguisher")
    local plank, bale = hearth.plank { 0, 1, -4 }, hearth.bale { 4, 0.3, 0 }
    local aside, far = hearth.plank { -4, 1, 0 }, hearth.plank { 0, 1, 12 }
    for _, each in ipairs { plank, bale, aside, far } do sunder.ignite(each) end
    step(20)
    for _, point in ipairs { plank.position, bale.center, far.position } do hearth.useOn(point, 20) end
    step(120)
    assert(not plank.burning and not bale.parts[1].burning)
    assert(aside.burning and far.burning)
end)

local WALL = { box = { 6, 3, 0.05 } }

test("the extinguisher does not reach through a thin wall, but does once the wall has gone", function()
    hearth.player("extinguisher")
    local wall = sunder.spawn { shape = WALL, position = { 0, 1.5, -3 }, material = "steel", static = true }
    local before, plank, bale = hearth.plank { 0, 1.2, -2.7 }, hearth.plank { 0, 1.8, -3.3 }, hearth.bale { 0, 1, -3.6 }
    for _, each in ipairs { before, plank, bale } do sunder.ignite(each) end
    hearth.useOn(plank.position, 30)
    assert(not before.burning)
    -- The bale's sides face away from the jet, and may burn on.
    local function front() return assert(sunder.voxel(bale, { 0, 0.85, -3.25 })).heat end
    assert(plank.burning and front() > 100)
    sunder.despawn(wall)
    hearth.useOn(plank.position, 30)
    assert(not plank.burning and front() < 100)
end)

test("a wall shields the other parts of its own body from the extinguisher", function()
    hearth.player("extinguisher")
    local shed = sunder.spawn {
        position = { 0, 1.5, -3 }, bonds = "faces", static = true,
        parts = {
            { shape = WALL, material = "steel" },
            { shape = { box = { 1, 0.3, 0.2 } }, position = { 0, 0, -0.125 } },
        },
    }
    local shelf = shed.parts[2]
    sunder.ignite(shelf)
    hearth.useOn(shelf.position, 30)
    assert(shelf.burning)
end)

test("the cold side of a solid shields its burning side from the extinguisher", function()
    hearth.player("extinguisher")
    local wall = sunder.spawn {
        solid = { shape = { box = { 4, 3, 0.4 } }, cell = 0.1 }, position = { 0, 1.5, -3 }, static = true,
    }
    assert(sunder.ignite(wall, { 0, 1.5, -3.2 }))
    hearth.useOn(wall.center, 30)
    assert(wall.parts[1].burning)
end)

test("the extinguisher puts out thin parts at the edge of its jet", function()
    hearth.player("extinguisher")
    local post = sunder.spawn { shape = { box = { 0.1, 1, 0.1 } }, position = { 0.7, 1.6, -5.5 }, static = true }
    sunder.ignite(post)
    hearth.useOn(vector.create(0, 1.6, -5.5), 20)
    assert(not post.parts[1].burning)
end)

test("the extinguisher puts out a match on a bale, and the hay under it", function()
    hearth.player("extinguisher")
    local bale = hearth.bale { 0, 1.1, -4 }
    local match = sunder.spawn { shape = { box = { 0.1, 0.01, 0.01 } }, position = { 0.3, 1.43, -4.3 }, static = true }
    sunder.ignite(match)
    sunder.ignite(bale, match.position)
    hearth.useOn(bale.center, 5)
    assert(not match.parts[1].burning and not bale.parts[1].burning)
end)
