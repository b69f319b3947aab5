-- Blows and blasts on structures, shade, rounds with a mass, and what damage does to strength.
local kit = require("kit")

-- Mortared bricks along X, on an anchored course.
local function brickWall(length, height)
	local parts = {}
	for row = 0, height / 0.25 - 1 do
		local x = -length / 2
		while x < length / 2 do
			local long = (row % 2 == 1 and x == -length / 2 or x + 0.5 > length / 2) and 0.25 or 0.5
			table.insert(parts, { shape = { box = { long, 0.25, 0.25 } }, position = { x + long / 2, (row + 0.5) * 0.25, 0 }, anchored = row == 0 })
			x += long
		end
	end
	local wall = sunder.spawn { parts = parts, bonds = "faces", material = "brick", bondMaterial = "mortar", loadBearing = true }
	step(5)
	return wall
end

test("a lorry keeps the speed that momentum leaves it, through a wall on a footing", function()
	kit.floor()
	local mass = brickWall(3, 2).mass
	local lorry = sunder.spawn {
		shape = { box = { 2, 1, 3 } }, mass = 15e3, position = { 0, 1.2, 2 }, velocity = { 0, 0, -12 }, gravity = { 0, 0, 0 },
	}
	step(25)
	assert(-lorry.velocity.z > 0.9 * 12 * 15e3 / (15e3 + 1.5 * mass) and -lorry.velocity.z < 12, lorry.velocity.z)
end)

test("a football bounces off that wall, and cracks nothing", function()
	kit.floor()
	local wall, cracks = brickWall(3, 2), kit.collect("bondBreak")
	local ball = kit.ball { mass = 0.45, restitution = 0.8, position = { 0, 1.5, 1 }, velocity = { 0, 0, -25 } }
	step(30)
	assert(ball.velocity.z > 0 and #cracks == 0 and wall.load < 1)
end)

test("a hook that holds the bonds stops the lorry", function()
	kit.floor()
	local wall = brickWall(3, 2)
	local parts = #wall.parts
	sunder.on("beforeDamage", { body = wall }, function(hit) hit.amount = 0 end)
	local lorry = kit.crate { mass = 15e3, position = { 0, 1.2, 1 }, velocity = { 0, 0, -12 }, gravity = { 0, 0, 0 } }
	step(25)
	assert(#wall.parts == parts and lorry.position.z > 0)
end)

test("a charge throws the wall that it cracks", function()
	kit.floor()
	local wall = brickWall(3, 2)
	local mass = wall.mass
	sunder.blast { position = { 0, 1, 8 }, tnt = 200 }
	step(2)
	-- Seven courses of the eight are free to take the wave.
	near(-kit.momentum().z / (3 * 1.75 * sunder.airblast(200, 8).reflectedImpulse), 1, 0.2)
	assert(wall.mass < mass / 4)
end)

test("a post is chopped through by blows that each take a little of it", function()
	local frame = sunder.spawn { bonds = "faces", loadBearing = true, material = "wood", health = 100, parts = {
		{ shape = { box = { 0.5, 0.2, 0.5 } }, anchored = true },
		{ shape = { box = { 0.2, 0.6, 0.2 } }, position = { 0, 0.4, 0 } },
		{ shape = { box = { 1, 1, 1 } }, position = { 0, 1.2, 0 }, mass = 40e3 },
	} }
	step(10)
	local post, whole = frame.parts[2], frame.load
	sunder.damage(post, 50)
	step(10)
	near(frame.load, 2 * whole, 0.02 * whole)
	while post.alive and frame.mass > 40e3 do
		assert(post.level < 1 - whole + 0.05)
		sunder.damage(post, 5)
		step(10)
	end
end)

for verb, cut in {
	carve = function(beam) sunder.carve(beam, { 1, 2.8, 0 }, 0.3) end,
	bore = function(beam) sunder.bore(beam, { from = { 1, 2.85, -2 }, to = { 1, 2.85, 2 }, radius = 0.3 }) end,
} do
	test(`a rope lets go when {verb} takes the matter at its anchor`, function()
		local shape = { box = { 4, 1, 1 } }
		local beam = sunder.spawn(kit.with({ position = { 0, 3.3, 0 }, static = true }, verb == "carve" and { solid = { shape = shape, cell = 0.1 } } or { shape = shape }))
		local gone, kept = kit.ball { position = { 1, 1, 0 } }, kit.ball { position = { -1, 1, 0 } }
		sunder.joint { type = "rope", a = beam, b = gone, anchorA = { 1, 2.8, 0 } }
		sunder.joint { type = "rope", a = beam, b = kept, anchorA = { -1, 2.8, 0 } }
		cut(beam)
		step(60)
		assert(gone.position.y < -2)
		near(kept.position.y, 1, 0.01)
	end)
end

-- The impulse that a panel of 2 m takes from 20 kg at 8 m, behind a screen that stands half way.
local function behind(screen)
	kit.weightless()
	local bodies = { kit.crate { shape = { box = { 2, 2, 0.2 } }, mass = 1000, position = { 0, 0, -8.1 } } }
	bodies[2] = screen and kit.crate { shape = { box = screen }, position = { 0, 0, -4 }, static = true }
	sunder.blast { position = { 0, 0, 0 }, tnt = 20 }
	step(2)
	local impulse = -kit.momentum().z
	for _, body in bodies do sunder.despawn(body) end
	return impulse
end

test("a screen takes from a blast by its width, and some of the wave bends around it", function()
	local open = behind()
	near(open, 4 * sunder.airblast(20, 8).reflectedImpulse, 0.05 * open)
	local post, board, wall = behind { 0.25, 9, 0.1 }, behind { 3, 3, 0.1 }, behind { 30, 30, 0.1 }
	-- The post's shadow is a quarter of the panel.
	assert(post > 0.75 * open and post < 0.95 * open, post / open)
	assert(board < 0.6 * open and wall < board / 3 and wall > 0, `{board / open}, {wall / open}`)
end)

test("a wall shields from a charge that touches it", function()
	kit.weightless()
	kit.crate { shape = { box = { 30, 30, 0.5 } }, static = true }
	local front, back = kit.crate { position = { 0, 0, 3 }, health = 1e3 }, kit.crate { position = { 0, 0, -2 }, health = 1e3 }
	sunder.blast { position = { 0, 0, 0.25 }, radius = 6, damage = 100 }
	step(2)
	assert(sunder.health(front) < 1e3 and sunder.health(back) == 1e3)
end)

test("a round with a mass leaves a plate as fast as the same bullet does as a body", function()
	kit.weightless()
	for i, plate in { { "steel", 0.004 }, { "wood", 0.1 }, { "concrete", 0.03 } } do
		sunder.spawn { shape = { box = { 3, plate[2], 3 } }, position = { 9 * i, 0, 0 }, material = plate[1], model = "energy", static = true }
		local body = sunder.spawn { shape = { cylinder = { 0.004, 0.0264 } }, material = "steel", position = { 9 * i, 1, 1 }, velocity = { 0, -800, 0 } }
		local round = sunder.fire { position = { 9 * i, 1, -1 }, velocity = { 0, -800, 0 }, mass = body.mass, damage = 1 }
		step(2)
		assert(round.alive and body.velocity.y > -790, plate[1])
		near(round.velocity.y / body.velocity.y, 1, 0.2)
	end
end)

test("a part with a `dropHeight` takes that fall unhurt, and not one of five times as far", function()
	kit.floor()
	local function drop(x, height)
		local part = { shape = { box = { 1, 1, 1 } }, mass = 10, toughness = 40, dropHeight = 1 }
		return sunder.spawn { parts = { part }, position = { x, height + 0.5, 0 } }
	end
	local low, high = drop(0, 1), drop(9, 5)
	step(90)
	assert(low.parts[1].level == 0 and not high.alive)
end)

local function grid(size, counts)
	local parts, cell = {}, size / counts
	for x = 0.5, counts.x do
		for y = 0.5, counts.y do
			table.insert(parts, { shape = { box = cell }, position = vector.create(x, y, 0.5) * cell - size / 2 })
		end
	end
	return parts
end

local WALL = vector.create(5, 2, 0.1)
for form, def in {
	part = { shape = { box = WALL } },
	parts = { parts = grid(WALL, vector.create(10, 5, 1)), bonds = "faces" },
	cells = { shape = { box = WALL }, fracture = { cells = 70 } },
	voxels = { solid = { shape = { box = WALL }, cell = 0.05 } },
} do
	test(`a car goes through a thin wall of {form}`, function()
		kit.floor()
		local mass = sunder.spawn(kit.with(def, { static = true, loadBearing = true, material = "concrete", position = { 0, 1, 0 } })).mass
		step(8)
		local car = kit.crate { shape = { box = { 1.7, 1, 4 } }, mass = 1800, position = { 0, 0.9, 2.5 }, velocity = { 0, 0, -22 }, gravity = { 0, 0, 0 } }
		step(12)
		assert(-car.velocity.z > 0.9 * 22 * 1800 / (1800 + mass), car.velocity.z)
	end)
end

test("a wall of a thousand bricks is thrown as one of a hundred is", function()
	local size, pushes = vector.create(10, 3, 0.24), {}
	for i, counts in { vector.create(12, 8, 1), vector.create(40, 25, 1) } do
		local wall = sunder.spawn { parts = grid(size, counts), bonds = "faces", static = true, loadBearing = true, material = "brick", bondMaterial = "mortar" }
		step(10)
		sunder.blast { position = { 0, 0, 12 }, tnt = 600 }
		step()
		pushes[i] = -kit.momentum().z
		assert(wall.mass < 3000)
		for _, body in sunder.bodies() do sunder.despawn(body) end
	end
	near(pushes[2] / pushes[1], 1, 0.2)
end)

test("a charge in contact holes a wall and leaves the rest", function()
	-- By the breaching formula of the US Army's FM 5-250, 1.6 kg holes 0.3 m of concrete.
	for i, case in { { "concrete", 0.3, 0.3, false }, { "concrete", 0.3, 4, true }, { "steel", 0.005, 1, true }, { "steel", 0.1, 1, false } } do
		local at = vector.create(300 * i, 0, 0)
		local wall = sunder.spawn { shape = { box = { 4, 3, case[2] } }, position = at, material = case[1], model = "energy", static = true }
		local mass = wall.mass
		sunder.blast { position = at + vector.create(0, 0, case[2] / 2 + 0.02), tnt = case[3] }
		step(10)
		local hit = sunder.raycast(at + vector.create(0, 0, 1), { 0, 0, -1 }, 2)
		assert(wall.alive and wall.mass > 0.8 * mass and (not hit or hit.body ~= wall) == case[4], i)
	end
end)

test("a pane in a frame is blown in, whatever else its building has", function()
	kit.weightless()
	sunder.spawn { bonds = "faces", model = "energy", parts = {
		{ shape = { box = { 1, 1, 0.006 } }, material = "glass" },
		{ shape = { box = { 3, 3, 3 } }, position = { 2, 0, 0 }, material = "concrete", anchored = true },
	} }
	sunder.blast { position = { 0.5, 0, 8 }, tnt = 20 }
	step(2)
	near(-kit.momentum().z / sunder.airblast(20, 8).reflectedImpulse, 1, 0.3)
end)

test("a charge in the middle of a crate pushes it no way, and a slab takes as much however its hull is turned", function()
	kit.weightless()
	local crate, turn, corners = kit.crate { position = { 500, 0, 0 } }, sunder.rotation({ 0, 1, 0 }, 0.6), {}
	for i = 0, 7 do table.insert(corners, sunder.rotate(turn, { i % 2 * 3 - 1.5, i // 4 * 2 - 1, i // 2 % 2 * 0.1 - 0.05 })) end
	local slab = sunder.spawn { shape = { hull = corners } }
	sunder.blast { position = crate.position, tnt = 1 }
	sunder.blast { position = sunder.rotate(turn, { 0, 0, 12 }), tnt = 30 }
	step()
	near(crate.velocity, vector.zero, 0.1)
	near(slab.mass * vector.magnitude(slab.velocity) / (6 * sunder.airblast(30, 12).reflectedImpulse), 1, 0.2)
end)

test("a blast throws nothing faster than its air moves, however light that is", function()
	sunder.set("world", "gravity", { 0, 0, 0 })
	local crates = {}
	for i, mass in { 0.001, 1000, 2000 } do
		crates[i] = sunder.spawn { shape = { box = { 1, 1, 1 } }, position = { 4.5, 0, 200 * i }, mass = mass, invulnerable = true }
		sunder.blast { position = { 0, 0, 200 * i }, tnt = 8 }
	end
	step()
	-- At 2 m/kg^⅓ the incident wave has 284 kPa, and by Rankine and Hugoniot the air behind it moves at 370 m/s.
	assert(crates[1].velocity.x > 0.9 * 370 and crates[1].velocity.x < 1.02 * 370, crates[1].velocity.x)
	near(crates[2].velocity.x / crates[3].velocity.x, 2, 0.02)
end)

test("a blast throws a light panel as fast whether it is one part or many", function()
	sunder.set("world", "gravity", { 0, 0, 0 })
	local panels = {}
	for i, side in { 1, 4 } do
		local parts, width = {}, 2 / side
		for nth = 0, side * side - 1 do
			local position = { 0, (nth % side + 0.5) * width - 1, (nth // side + 0.5) * width - 1 }
			parts[nth + 1] = { shape = { box = { 0.05, width, width } }, position = position, mass = 2 / side ^ 2 }
		end
		panels[i] = sunder.spawn { parts = parts, position = { 10, 0, 200 * i }, invulnerable = true }
		sunder.blast { position = { 0, 0, 200 * i }, tnt = 8 }
	end
	step()
	near(panels[2].velocity.x / panels[1].velocity.x, 1, 0.05)
end)
