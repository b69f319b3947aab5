-- What must hold for any blow or blast, over seeded random materials, sizes and speeds.
local kit = require("kit")

local V = vector.create
local MATERIALS = { "concrete", "brick", "granite", "limestone", "glass", "wood", "steel", "copper", "lead", "carbonFibre" }

local function pick(list) return list[math.random(#list)] end

-- Spread evenly over the logarithm.
local function between(least, most) return least * (most / least) ^ math.random() end

local function clear()
	for _, body in sunder.bodies() do sunder.despawn(body) end
	step()
end

local function motion()
	local total = 0
	for _, body in sunder.bodies() do
		local spin, rows = sunder.unrotate(body.rotation, body.spin), body.inertiaTensor
		local turned = V(vector.dot(rows[1], spin), vector.dot(rows[2], spin), vector.dot(rows[3], spin))
		total += (body.mass * vector.dot(body.velocity, body.velocity) + vector.dot(spin, turned)) / 2
	end
	return total
end

local function blocks(size, counts)
	local parts, cell = {}, size / counts
	for x = 0.5, counts.x do
		for y = 0.5, counts.y do
			table.insert(parts, { shape = { box = cell }, position = V(x, y, 0.5) * cell - size / 2 })
		end
	end
	return parts
end

-- One box, of a size that is thinnest along Z, in each of the five ways to build it.
local function forms(size)
	local corners = {}
	for i = 0, 7 do table.insert(corners, (V(i % 2, i // 2 % 2, i // 4) - V(0.5, 0.5, 0.5)) * size) end
	return {
		part = { shape = { box = size } },
		parts = { parts = blocks(size, V(5, 4, 1)), bonds = "faces" },
		cells = { shape = { box = size }, fracture = { cells = 60 } },
		hull = { shape = { hull = corners } },
		voxels = { solid = { shape = { box = size }, cell = size.z / 2 } },
	}
end

local function assertAlike(values, what)
	local least, most, all = math.huge, 0, {}
	for form, value in values do
		least, most = math.min(least, value), math.max(most, value)
		table.insert(all, string.format("%s %.4g", form, value))
	end
	assert(most <= 1.5 * least, `{what}: {table.concat(all, ", ")}`)
end

local DURABILITIES = {
	function() return { model = "energy" } end,
	function() return { toughness = between(1, 1e3) } end,
	function() return { health = between(0.01, 10) } end,
}

for seed = 1, 6 do
	test(`no collision makes energy or momentum, seed {seed}`, function()
		math.randomseed(seed)
		kit.weightless()
		for round = 1, 10 do
			local size = V(between(0.5, 2), between(0.5, 2), between(0.08, 0.4))
			local form = pick { "part", "parts", "cells", "hull", "voxels" }
			local durability = form == "voxels" and { model = "energy" } or pick(DURABILITIES)()
			local target = sunder.spawn(kit.with(kit.with(forms(size)[form], durability), { material = pick(MATERIALS), dustSize = 0 }))
			local side, speed = between(0.05, 0.6), between(3, 200)
			local striker = sunder.spawn(kit.with({
				shape = pick { { sphere = side / 2 }, { box = { side, side, side } } }, material = pick(MATERIALS), dustSize = 0,
				position = V(math.random() - 0.5, math.random() - 0.5, 0) * size * 0.8 + V(0, 0, 1),
				rotation = { roll = math.random(), yaw = math.random() }, velocity = { 0, 0, -speed },
			}, pick(DURABILITIES)()))
			local what = `round {round}: {striker.mass} kg at {speed} m/s on {form} of {target.mass} kg`
			local energy, momentum = motion(), striker.mass * speed
			for _ = 1, 8 + 60 // speed do
				step()
				assert(motion() < 1.01 * energy, `{what}: {motion() / energy} times the energy`)
				-- What turns to dust takes its share away.
				assert(-kit.momentum().z < 1.02 * momentum, `{what}: {-kit.momentum().z / momentum} times the momentum`)
			end
			clear()
		end
	end)

	test(`a harder blow never does less, seed {seed}`, function()
		math.randomseed(seed)
		kit.weightless()
		for _ = 1, 4 do
			local size, material, radius = V(between(1, 3), between(1, 3), between(0.02, 0.5)), pick(MATERIALS), between(0.01, 0.2)
			local last = 0
			for power = 0, 7 do
				local plate = sunder.spawn { shape = { box = size }, material = material, model = "energy", static = true }
				local shot = sunder.spawn { shape = { sphere = radius }, material = "steel", position = { 0, 0, 0.5 }, velocity = { 0, 0, -5 * 2 ^ power } }
				-- Broken is worse than pierced, and that than any depth.
				local harm = 0
				sunder.on("impact", { body = plate }, function(e) harm = math.max(harm, math.min(e.depth / size.z, 1)) end)
				step(12)
				if not plate.alive or shot.position.z < -size.z or plate.volume < 0.9 * size.x * size.y * size.z then harm = 1 end
				assert(harm >= last, `{material} of {size}, a ball of {radius} m at {5 * 2 ^ power} m/s: {harm} after {last}`)
				last = harm
				clear()
			end
		end
	end)

	test(`a larger charge never does less, seed {seed}`, function()
		math.randomseed(seed)
		kit.weightless()
		for form in forms(V(1, 1, 1)) do
			local size, material, distance = V(between(1, 3), between(1, 3), between(0.15, 0.4)), pick(MATERIALS), between(1, 10)
			local last = 1
			for power = 0, 5 do
				local wall = sunder.spawn(kit.with(forms(size)[form], { material = material, model = "energy", static = true, maxFragments = 4 }))
				local whole = wall.volume
				sunder.blast { position = { 0, 0, distance }, tnt = 0.1 * 6 ^ power }
				step(2)
				local standing = wall.alive and wall.static and wall.volume / whole or 0
				assert(standing <= last + 1e-3, `{form} of {material}, {size}, {0.1 * 6 ^ power} kg at {distance} m: {standing} after {last}`)
				last = standing
				clear()
			end
		end
	end)

	test(`one object takes the same blast in five forms, seed {seed}`, function()
		math.randomseed(seed)
		kit.weightless()
		for _ = 1, 3 do
			local size, material = V(between(1, 4), between(1, 4), between(0.2, 0.4)), pick(MATERIALS)
			local from, tnt = V(math.random() - 0.5, math.random() - 0.5, 1) * between(2, 12), between(0.5, 100)
			local pushes, losses = {}, {}
			for form, def in forms(size) do
				local body = sunder.spawn(kit.with(def, { material = material, health = 1e7 }))
				local taken = 0
				sunder.on("beforeDamage", { body = body }, function(hit) taken += hit.amount end)
				sunder.blast { position = from, tnt = tnt }
				step(2)
				pushes[form], losses[form] = vector.magnitude(kit.momentum()), taken
				clear()
			end
			assertAlike(pushes, `the push of {tnt} kg from {from} on {size}`)
			assertAlike(losses, `the damage of {tnt} kg from {from} on {size}`)
		end
	end)

	test(`one wall falls to the same charge in five forms, seed {seed}`, function()
		math.randomseed(seed)
		kit.weightless()
		local size, material = V(between(2, 3), between(2, 3), between(0.15, 0.3)), pick { "concrete", "brick", "limestone", "granite" }
		local charges = {}
		for form in forms(size) do
			local least, most = 1, 1e4
			for _ = 1, 7 do
				local tnt = math.sqrt(least * most)
				local wall = sunder.spawn(kit.with(forms(size)[form], { material = material, model = "energy", static = true, maxFragments = 2 }))
				local whole = wall.volume
				sunder.blast { position = { 0, 0, 15 }, tnt = tnt }
				step(2)
				if wall.alive and wall.static and wall.volume > whole / 2 then least = tnt else most = tnt end
				clear()
			end
			assert(least > 1 and most < 1e4)
			charges[form] = most
		end
		assertAlike(charges, `the charge that breaks {size} of {material}`)
	end)

	test(`one block stops a shot at the same depth in five forms, seed {seed}`, function()
		math.randomseed(seed)
		kit.weightless()
		local size, material, speed = V(3, 3, 0.8), pick { "concrete", "brick", "limestone", "wood", "lead" }, between(80, 250)
		local depths = {}
		for form, def in forms(size) do
			if def.solid then def.solid.cell = 0.025 end
			local block = sunder.spawn(kit.with(def, { material = material, model = "energy", static = true }))
			sunder.spawn { shape = { sphere = 0.06 }, material = "steel", position = { 0.02, 0.37, 1 }, velocity = { 0, 0, -speed } }
			sunder.on("impact", { body = block }, function(e) depths[form] = depths[form] or e.depth end)
			step(4)
			clear()
		end
		assertAlike(depths, `the depth in {material} at {speed} m/s`)
	end)
end

test("a wrecking ball goes through a wall of bricks, which do not wedge in their holes", function()
	local build = require("base:lib/build")
	build.ground()
	local balls = {}
	for nth, shot in ipairs { { 7000, 0, 4.75 }, { 7000, -2.9, 4.75 }, { 9000, 1, 6 } } do
		build.wall({ 12 * nth, 0, 0 }, 12, 12)
		balls[nth] = sunder.spawn {
			shape = { sphere = 0.6 }, material = "steel", mass = shot[1], position = { 12 * nth, 2.2, 1 }, velocity = { shot[2], 0, -shot[3] },
		}
	end
	step(7)
	-- Taking the whole wall of 9 t along would leave the slowest of them 2 m/s.
	for nth, ball in ipairs(balls) do assert(ball.velocity.z < -2, `{nth}: {ball.velocity.z}`) end
	step(83)
	for nth, ball in ipairs(balls) do assert(ball.position.z < -0.6, `{nth}: {ball.position.z}`) end
end)
