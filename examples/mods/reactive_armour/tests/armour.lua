---@return sunder.Part tile
---@return sunder.Part block behind it
local function armouredBlock()
    local parts = sunder.spawn {
        parts = { { section = "reactiveTile", position = { -0.575, 0, 0 } }, { section = "block", anchored = true } },
    }.parts
    return parts[1], parts[2]
end

---@param damage number
local function shoot(damage)
    sunder.fire { position = { -2, 0, 0 }, velocity = { 100, 0, 0 }, kind = "kinetic", damage = damage }
    step(3)
end

test("a light round does nothing", function()
    local tile, block = armouredBlock()
    shoot(20)
    assert(sunder.health(tile) == 40 and sunder.health(block) == 200)
end)

test("a tile stops one round of any size, and only one", function()
    local tile, block = armouredBlock()
    shoot(5000)
    assert(not tile.alive and sunder.health(block) == 200)
    step(60)
    shoot(150)
    near(sunder.health(block), 50, 0.1)
end)
