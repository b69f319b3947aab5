local kit = require("kit")

test("anchors, then priority, decide who keeps the body", function()
	kit.weightless()
	for _, claim in ipairs { { anchored = true }, { priority = 1 } } do
		local parts = { kit.cube(0, 0, { health = 500 }), kit.cube(1, 0, { health = 1 }), kit.cube(2, 0, kit.with({ health = 100 }, claim)) }
		local body = sunder.spawn { name = "ship", parts = parts, position = { 0, claim.anchored and 9 or 0, 0 } }
		parts = body.parts
		sunder.damage(parts[2], 1)
		assert(parts[3].body == body and parts[1].body.name == nil and parts[1].body.origin == body)
	end
end)

test("a cut parts the sides at 1 m/s each, with no net momentum", function()
	local cuts = kit.collect("bondBreak")
	local body, parts = kit.row { 100, 100 }
	local off = sunder.cut(body.bonds[1])
	step()
	assert(#off == 1 and parts[2].body == off[1] and cuts[1].mode == "cut")
	near(off[1].velocity, { 1, 0, 0 }, 1e-3)
	near(kit.momentum(), { 0, 0, 0 }, 1)
end)

test("a destroyed part leaves at 2 to 5 m/s without shoving its parent", function()
	kit.weightless()
	local breaks, parts = kit.collect("break"), {}
	for i = 0, 8 do parts[i + 1] = kit.cube(i % 3, math.floor(i / 3), { health = 100 }) end
	local body = sunder.spawn { parts = parts }
	sunder.damage(body.parts[5], 100, { 1, 1.5, 0 })
	step(120)
	near(vector.magnitude(breaks[1].pieces[1].velocity), 3.5, 1.5)
	near(body.velocity, { 0, 0, 0 }, 1e-4)
	near(body.mass, 8000, 0.01)
end)

test("a tower falls when its anchored foot goes", function()
	local body = sunder.spawn { parts = { kit.cube(0, 0, { health = 1, anchored = true }), kit.cube(0, 1, { health = 100 }) } }
	step(60)
	sunder.damage(body.parts[1], 1)
	step(60)
	near(body.velocity.y, -kit.G, 0.05)
end)

test("a chain collapses from both ends in", function()
	local breaks, ends = kit.collect("break"), kit.collect("destroyed")
	local body, parts = kit.row({ 100, 100, 100, 100, 100 }, { collapseThreshold = 0.9 })
	sunder.damage(parts[3], 50)
	step(5)
	for i, part in ipairs { 1, 5, 2, 4, 3 } do assert(breaks[i].part == parts[part]) end
	assert(breaks[2].tick < breaks[3].tick and ends[1].body == body and ends[1].reason == "collapsed")
end)

test("losing its only breakable part does not fell a frame", function()
	local body = sunder.spawn { parts = { kit.cube(0, 0), kit.cube(1, 0, { health = 10 }) }, static = true }
	sunder.damage(body.parts[2], 10)
	step(10)
	assert(body.alive and #body.parts == 1)
end)

test("a weld adds mass, health and a bond, and needs free space that touches", function()
	local body = kit.row { 100 }
	local part = sunder.weld(body, kit.cube(1, 0, { health = 50 }))
	assert(part.body == body and #body.bonds == 1)
	near(body.center.x, 0.5, 1e-5)
	near(body.maxHealth, 150, 0)
	near(body.bonds[1].area, 1, 1e-4)
	assert(not pcall(sunder.weld, body, kit.cube(5, 0)) and not pcall(sunder.weld, body, kit.cube(1, 0)))
	step()
	assert(sunder.raycast({ 1, 5, 0 }, { 0, -1, 0 }, 9).part == part)
end)

test("healing restores what was lost and no more", function()
	local body, parts = kit.row { 100, 100 }
	sunder.damage(parts[1], 30)
	near(sunder.heal(body, 1000), 30, 1e-4)
	near(parts[1].level, 0, 0)
end)

test("closing speed scales a kinetic round, from a quarter to double", function()
	for i, case in ipairs { { 10, 2.5 }, { 150, 15 }, { 900, 20 } } do
		local _, parts = kit.row({ 100 }, { position = { 0, 3 * i, 0 } })
		sunder.fire { position = { -2, 3 * i, 0 }, velocity = { case[1], 0, 0 }, damage = 10 }
		step(15)
		near(100 - sunder.health(parts[1]), case[2], 1e-3)
	end
	local _, fleeing = kit.row({ 100 }, { velocity = { 50, 0, 0 } })
	sunder.fire { position = { -2, 0, 0 }, velocity = { 100, 0, 0 }, damage = 10 }
	step(15)
	near(sunder.health(fleeing[1]), 95, 1e-3)
end)

test("a piercing round hits six layers at most, and what has no durability is a wall", function()
	local _, parts = kit.row { 9, 9, 9, 9, 9, 9, 9 }
	sunder.fire { position = { -2, 0, 0 }, velocity = { 100, 0, 0 }, kind = "pierce", damage = 1 }
	kit.crate { position = { 0, 5, 0 } }
	local behind = kit.crate { position = { 2, 5, 0 }, health = 9 }
	sunder.fire { position = { -2, 5, 0 }, velocity = { 100, 0, 0 }, kind = "pierce", damage = 1 }
	step(15)
	assert(sunder.health(parts[6]) == 8 and sunder.health(parts[7]) == 9 and sunder.health(behind) == 9)
end)

test("a hook can end a round", function()
	local _, parts = kit.row { 9, 9 }
	sunder.on("beforeDamage", function(hit) hit.stop = true end)
	sunder.fire { position = { -2, 0, 0 }, velocity = { 100, 0, 0 }, kind = "pierce", damage = 1 }
	step(15)
	assert(sunder.health(parts[1]) == 8 and sunder.health(parts[2]) == 9)
end)

test("blasts of one tick see one snapshot, and each cuts one crater a body", function()
	local spews = kit.collect("spew")
	local body, parts = kit.row { 100, 1000 }
	for _ = 1, 2 do sunder.blast { position = { -2, 0, 0 }, radius = 10, damage = 100 } end
	step()
	assert(not parts[1].alive and sunder.health(parts[2]) == 1000 and #spews == 2 and #body.marks == 1)
end)

test("a blast breaks what has toughness, and throws the pieces", function()
	kit.weightless()
	local crate = kit.crate { toughness = 700, burst = 0 }
	sunder.blast { position = { -2, 0, 0 }, radius = 10, damage = 100 }
	step()
	assert(not crate.alive)
	near(kit.momentum().x / 10, 12 * 0.8, 1)
end)

test("a blast throws what it breaks off, unless the body is invulnerable", function()
	kit.weightless()
	for _, invulnerable in ipairs { false, true } do
		local y = invulnerable and 50 or 0
		local parts = { kit.cube(0, 0, { anchored = true }), kit.cube(0, 1, { strength = 1000 }) }
		local body = sunder.spawn { parts = parts, position = { 0, y, 0 }, invulnerable = invulnerable }
		local top = body.parts[2]
		sunder.blast { position = { -5, y + 1, 0 }, radius = 10, force = 3000 }
		step()
		assert((top.body == body) == invulnerable)
		near(top.body.velocity.x, invulnerable and 0 or 6, 0.2)
	end
end)

test("strength comes from the material, and attachments can add to it", function()
	local bar = { shape = { box = { 1, 0.1, 0.1 } }, material = "steel", strength = "material" }
	near(sunder.health(sunder.spawn { parts = { bar } }.parts[1]), 430e6 * 0.01, 10)
	local parts = {}
	for i = 1, 3 do parts[i] = kit.cube(i, 5, { strength = 100 }) end
	parts = sunder.spawn { parts = parts, attachmentBias = 0.5 }.parts
	assert(sunder.health(parts[1]) == 100 and sunder.health(parts[2]) == 150)
end)

test("events past the budget carry over, in order, with their handles readable", function()
	sunder.set("world", "eventsPerTick", 16)
	local masses = {}
	sunder.on("break", function(e) table.insert(masses, e.body.mass + e.pieces[1].mass) end)
	for i = 1, 100 do sunder.breakNow(kit.crate { mass = i, pieces = 1, debrisLifetime = 0, position = { 2 * i, 0, 0 } }) end
	step()
	assert(#masses < 16)
	step(30)
	for i = 1, 100 do near(masses[i], 2 * i, 1e-3) end
end)

test("a break names the damage that caused it", function()
	local hits, breaks = kit.collect("damage"), kit.collect("break")
	sunder.damage(kit.crate { health = 1 }, 1)
	step()
	assert(breaks[1].cause == hits[1].id)
end)

test("a lone part is worn down to nothing, and does not collapse", function()
	local body, parts = kit.row { 100 }
	sunder.damage(parts[1], 99)
	step(5)
	assert(body.alive)
end)

test("a weld is refused in the lane of an exit", function()
	local body = sunder.spawn { parts = { kit.cube(0, 0, { exits = { "+x" } }) } }
	assert(not pcall(sunder.weld, body, kit.cube(1, 0)))
end)

test("the chips of a pre-cut floor do not fall through it", function()
	local floor = sunder.spawn { shape = { box = { 8, 1, 8 } }, material = "concrete", toughness = 1e4, fracture = { cells = 200, anchor = { "-y" } } }
	sunder.damage(floor, 200, { 0, 0.5, 0 })
	step(200)
	for _, body in ipairs(sunder.bodies()) do assert(body.center.y > -1) end
end)

test("a destroyed part does not sink through the deck that it stood on", function()
	local parts = { kit.cube(2, 1, { health = 1 }) }
	for x = 0, 4 do table.insert(parts, kit.cube(x, 0, { anchored = true })) end
	local deck = sunder.spawn { parts = parts, detachKickMin = 0, detachKickMax = 0, detachSpinMin = 0, detachSpinMax = 0 }
	local piece = sunder.breakNow(deck.parts[1])[1]
	step(120)
	near(piece.center.y, 1, 0.1)
end)

test("a weld adds to the health of a body from a shape", function()
	local body = kit.crate { toughness = 100 }
	sunder.weld(body, kit.cube(1, 0, { toughness = 50 }))
	near(sunder.health(body), 150, 0.01)
	near(body.maxHealth, 150, 0.01)
end)

test("when most of a structure comes off, what stays is solid and what went is not", function()
	local parts = { kit.cube(0, 0, { anchored = true }), kit.cube(1, 0), kit.cube(2, 0) }
	for i = 0, 899 do table.insert(parts, kit.cube(3 + i % 30, i // 30)) end
	local body = sunder.spawn { parts = parts }
	local each = body.mass / #parts
	step()
	sunder.despawn(body.parts[3])
	local off = sunder.raycast({ 20, 40, 0 }, { 0, -1, 0 }, 50).body
	assert(#body.parts == 2 and #off.parts == 900)
	near(body.mass / each, 2, 1e-4)
	sunder.despawn(off)
	assert(sunder.raycast({ 1, 40, 0 }, { 0, -1, 0 }, 50).part == body.parts[2])
	local held, dropped = kit.crate { position = { 1, 1.2, 0 } }, kit.crate { position = { 20, 30.2, 0 } }
	step(120)
	near(held.center.y, 1, 0.05)
	near(dropped.center.y, 30.2 - 9.81 * 2 ^ 2 / 2, 1)
end)
