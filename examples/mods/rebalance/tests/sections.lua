---@param section string
---@return sunder.Body
local function spawn(section)
    return sunder.spawn { static = true, parts = { { section = section } } }
end

test("the plate has both patches, and then the setting", function()
    local plate = spawn("plate")
    assert(plate.parts[1].material == "aluminium")
    near(plate.maxHealth, 100 * 1.5 * 1.2, 1e-3)
end)

test("a child inherits its parent's patches", function()
    near(spawn("thickPlate").mass, 2700 * 0.3, 0.1)
end)

test("the block has gained sparks", function()
    local block = spawn("block")
    sunder.damage(block, block.maxHealth / 2)
    step(2)
    assert(sunder.particleCount() > 0)
end)

test("data.lua's sections pass through data-final.lua", function()
    near(spawn("heavyBeam").maxHealth, 450 * 1.2, 1e-3)
end)

test("the plank is gone", function()
    assert(not pcall(spawn, "plank"))
end)
