local build = require("lib/build")
local click = require("lib/click")

---@param body sunder.Body
local function clickOn(body)
    local way = vector.create(1, 0, 0)
    click { body = body, part = body.parts[1], point = body.center, normal = -way, direction = way }
end

test("things rest on the ground at y = 0", function()
    build.ground()
    local box = sunder.spawn { shape = { box = { 1, 1, 1 } }, position = { 0, 0.6, 0 } }
    step(60)
    near(box.position.y, 0.5, 0.01)
end)

test("a wall is solid brick, in running bond", function()
    local wall = build.wall({ 0, 0, 0 }, 4, 2)
    near(wall.volume, 2 * 0.5 * 0.25, 1e-5)
    assert(wall.static)
    -- Four bricks under three and two halves: 3 + 4 upright joints, and 8 half beds.
    assert(#wall.parts == 9 and #wall.bonds == 15)
end)

test("a click is 50 hit points, or 500 N·s, whatever the model", function()
    local block = sunder.spawn { shape = { box = { 1, 1, 1 } }, mass = 1000, health = 80 }
    clickOn(block)
    near(sunder.health(block), 30, 1e-3)
    near(block.velocity, { 0.5, 0, 0 }, 1e-4)

    local crate = sunder.spawn { shape = { box = { 1, 1, 1 } }, position = { 5, 0, 0 }, toughness = 800 }
    clickOn(crate)
    near(sunder.health(crate), 300, 1e-2)

    local wall = build.wall({ 10, 0, 0 }, 4, 2)
    clickOn(wall)
    assert(#wall.parts == 8, "30 kN takes out a brick that holds 25")
end)
