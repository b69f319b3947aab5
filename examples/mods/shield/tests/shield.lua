---@return sunder.Part bare A hull section.
---@return sunder.Part mount The section under the shield.
---@return sunder.Part shield
local function shielded()
    sunder.set("world", "gravity", { 0, 0, 0 })
    local body = sunder.spawn {
        parts = {
            { section = "hull", health = 5000 },
            { section = "hull", position = { 1, 0, 0 } },
            { section = "shield", position = { 1, 1, 0 } },
        },
    }
    step()
    return body.parts[1], body.parts[2], body.parts[3]
end

test("a shield soaks up 600, then lets the rest through", function()
    local hull = shielded()
    near(sunder.damage(hull, 500), 0, 0)
    near(sunder.damage(hull, 250), 150, 1e-3)
end)

test("it recharges at 150 a second, after 2 quiet seconds", function()
    local hull = shielded()
    sunder.damage(hull, 600)
    step(180)
    near(sunder.damage(hull, 200), 50, 3)
end)

test("it stops piercing rounds", function()
    local hull = shielded()
    local behind = sunder.spawn { shape = { box = { 1, 1, 1 } }, position = { 0, 0, -5 }, health = 100 }
    sunder.fire { position = { 0, 0, 5 }, velocity = { 0, 0, -100 }, kind = "pierce", damage = 10, power = 1e5 }
    step(20)
    assert(sunder.health(hull) == 5000 and sunder.health(behind) == 100)
end)

test("a shield that is cut off protects nothing", function()
    local hull, mount, shield = shielded()
    sunder.breakNow(mount)
    step()
    near(sunder.damage(hull, 10), 10, 1e-3)
    near(sunder.damage(shield, 10), 10, 1e-3)
end)

test("every corvette has one", function()
    local parts = sunder.spawn { blueprint = "corvette" }.parts
    assert(parts[#parts].section == "shield")
end)
