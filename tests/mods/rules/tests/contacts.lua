local kit = require("kit")

for phase = 0, 5 do
	test("a hit costs mass × speed once, wherever in the tick it falls: " .. phase, function()
		kit.weightless()
		local contacts = kit.collect("contact")
		kit.crate { static = true, position = { 0.5, 0, 0 } }
		local ball = kit.ball { toughness = 100, position = { -1 - phase / 72, 0, 0 }, velocity = { 5, 0, 0 } }
		step(40)
		near(sunder.health(ball), 50, 1)
		assert(#contacts == 1)
		near(contacts[1].speed, 5, 0.01)
	end)
end

test("a fall costs mass × √(2gh), and lying there costs nothing", function()
	kit.floor()
	local crate = kit.crate { toughness = 500, position = { 0, 2.5, 0 } }
	step(300)
	near(500 - sunder.health(crate), 10 * math.sqrt(2 * kit.G * 2), 3)
end)

test("two free bodies exchange their reduced mass × speed", function()
	kit.weightless()
	local heavy = kit.crate { mass = 30, toughness = 100, position = { -2, 0, 0 }, velocity = { 4, 0, 0 } }
	local light = kit.crate { toughness = 100 }
	step(40)
	near(sunder.health(heavy), 70, 1)
	near(sunder.health(light), 70, 1)
end)

test("the threshold and the scale shape a hit", function()
	kit.weightless()
	kit.crate { static = true }
	local ball = kit.ball { toughness = 100, damageThreshold = 20, damageScale = 2, position = { -2, 0, 0 }, velocity = { 5, 0, 0 } }
	step(40)
	near(sunder.health(ball), 100 - (50 - 20) * 2, 1)
end)

test("a striker pays only what the broken thing absorbed, and is hurt by no more", function()
	kit.weightless()
	kit.crate { static = true, toughness = 70, pieces = 0 }
	local ball = kit.ball { mass = 500, toughness = 1000, position = { -2, 0, 0 }, velocity = { 10, 0, 0 } }
	step(30)
	near(ball.velocity.x, 10 - 70 / 500, 0.01)
	near(sunder.health(ball), 930, 1)
end)

test("a ball ploughs through several layers in one tick, and stops at one that holds", function()
	kit.weightless()
	local layers = {}
	for i, toughness in ipairs { 100, 100, 100, 1e6 } do
		layers[i] = { shape = { box = { 0.1, 2, 2 } }, position = { i / 10, 0, 0 }, toughness = toughness }
	end
	layers[4].anchored = true
	local parts = sunder.spawn { parts = layers, pieces = 0, restitution = 0 }.parts
	local ball = kit.ball { position = { -3, 0, 0 }, velocity = { 90, 0, 0 } }
	step(10)
	assert(not parts[3].alive and ball.position.x < 0.35)
	near(1e6 - sunder.health(parts[4]), 900 - 300, 10)
end)

test("a body that is fast from its first tick does not tunnel", function()
	kit.weightless()
	sunder.spawn { shape = { box = { 0.02, 2, 2 } }, static = true }
	local ball = kit.ball { position = { -0.8, 0, 0 }, velocity = { 120, 0, 0 } }
	step(5)
	assert(ball.position.x < 0)
end)

test("a body that misses by a centimetre flies on", function()
	kit.weightless()
	local crate = kit.crate { static = true, toughness = 1 }
	local ball = kit.ball { position = { -13, 0.76, 0 }, velocity = { 300, 0, 0 } }
	step(6)
	assert(crate.alive)
	near(ball.velocity, { 300, 0, 0 }, 0.1)
end)

test("a pinned crate is charged the striker's whole momentum", function()
	kit.weightless()
	kit.floor()
	local crate = kit.crate { mass = 100, toughness = 1e5, position = { 0, 0.5, 0 } }
	kit.crate { mass = 1000, position = { 0, 2, 0 }, velocity = { 0, -5, 0 } }
	step(60)
	near(1e5 - sunder.health(crate), 5000, 1000)
end)

test("a blow reaches the pane behind the crate that it lands on", function()
	kit.weightless()
	local pane = sunder.spawn { shape = { box = { 0.1, 2, 2 } }, position = { 0.55, 0, 0 }, static = true, toughness = 2000 }
	kit.crate { mass = 50 }
	kit.ball { mass = 1000, position = { -2, 0, 0 }, velocity = { 8, 0, 0 } }
	step(30)
	assert(not pane.alive)
end)

test("a ram costs μ(0.15v + 0.01875v²) in tonnes, on both sides", function()
	local _, struck = kit.row { 100 }
	local _, striker = kit.row({ 100 }, { position = { -4, 0, 0 }, velocity = { 20, 0, 0 } })
	step(30)
	near(sunder.health(struck[1]), 100 - 0.5 * (3 + 7.5), 0.1)
	near(sunder.health(striker[1]), 100 - 0.5 * (3 + 7.5), 0.1)
end)

test("a flat landing is shared by the parts that land", function()
	kit.floor()
	local _, parts = kit.row({ 100, 100, 100, 100 }, { position = { 0, 1.5, 0 }, velocity = { 0, -20, 0 } })
	step(20)
	for _, part in ipairs(parts) do near(sunder.health(part), 100 - 10.5, 0.5) end
end)

test("the narrowest scope wins", function()
	sunder.set("world", "toughness", 10)
	local crate = kit.crate()
	near(sunder.health(crate), 10, 0)
	sunder.set("level", "toughness", 20)
	near(sunder.health(crate), 20, 0)
	local inner, outer = sunder.zone { size = { 2, 2, 2 } }, sunder.zone { size = { 9, 9, 9 } }
	sunder.set(inner, "toughness", 40)
	sunder.set(outer, "toughness", 30)
	near(sunder.health(crate), 40, 0)
	crate.position = { 3, 0, 0 }
	near(sunder.health(crate), 30, 0)
	sunder.set(crate, "toughness", 50)
	near(sunder.health(crate), 50, 0)
end)

test("a zone has its own gravity, and a force lasts one tick", function()
	sunder.set(sunder.zone { size = { 4, 40, 4 } }, "gravity", { 0, 2, 0 })
	local lifted, held = kit.crate(), kit.crate { position = { 10, 0, 0 } }
	for _ = 1, 60 do
		sunder.force(held, { 0, 10 * kit.G, 0 })
		step()
	end
	near(lifted.velocity.y, 2, 0.01)
	near(held.position.y, 0, 0.001)
	step(30)
	near(held.velocity.y, -kit.G / 2, 0.01)
end)

test("a slow drift in space goes on", function()
	kit.weightless()
	local crate = kit.crate { velocity = { 0.05, 0, 0 } }
	step(240)
	near(crate.position.x, 0.2, 0.001)
end)

test("pieces break again, and expire", function()
	local ends = kit.collect("destroyed")
	local pieces = sunder.breakNow(kit.crate { toughness = 90, pieces = 3, debrisLifetime = 0.5 })
	near(sunder.health(pieces[1]), 90 * pieces[1].volume ^ (2 / 3), 0.01)
	sunder.damage(pieces[1], 90)
	step(29)
	assert(#sunder.bodies() == 5)
	step(2)
	assert(#sunder.bodies() == 0 and ends[#ends].reason == "expired")
end)

test("designed pieces share the mass by their volume, and keep the momentum", function()
	local pieces = sunder.breakNow(kit.crate {
		mass = 30, velocity = { 1, 0, 0 }, spin = { 0, 0, 5 },
		pieces = {
			{ shape = { box = { 1, 0.5, 1 } }, position = { 0, -0.25, 0 } },
			{ shape = { box = { 0.5, 0.5, 1 } }, position = { 0.25, 0.25, 0 } },
		},
	})
	near(pieces[1].mass, 20, 1e-3)
	near(pieces[2].position, { 0.25, 0.25, 0 }, 1e-5)
	near(kit.momentum(), { 30, 0, 0 }, 1e-3)
end)

test("bodies heaped on one spot are refused", function()
	local ok, why = pcall(function()
		for _ = 1, 1000 do kit.crate() end
	end)
	assert(not ok and string.find(why, "one spot"))
end)

test("a heap that costs the square of its size is thinned out", function()
	kit.weightless()
	local bystander = kit.crate { position = { 0, 90, 0 } }
	for i = 1, 500 do
		kit.crate { shape = { box = { 60, 0.01, 0.01 } }, position = { 100 * i, 0, 0 } }
	end
	for i, rod in ipairs(sunder.bodies()) do
		if rod ~= bystander then kit.cross(rod, i) end
	end
	step(2)
	assert(bystander.alive and #sunder.bodies() < 450)
end)

test("matter does not break without end", function()
	local body = kit.crate { pieces = 8 }
	for _ = 1, 100 do
		body = sunder.breakNow(body)[1]
		if not body then return end
		assert(body.volume > 0 and body.mass > 0)
	end
	error("it went on breaking")
end)

test("a heap of shards falls asleep, and a sleeper reads as still", function()
	kit.floor()
	local shards = sunder.breakNow(sunder.spawn { shape = { box = { 2, 2, 0.02 } }, material = "glass", position = { 0, 1.2, 0 }, pieces = 40 })
	step(900)
	local places = {}
	for i, shard in ipairs(shards) do places[i] = shard.center end
	step(60)
	for i, shard in ipairs(shards) do assert(not shard.alive or shard.center == places[i], "still awake after 15 s") end
	for _, shard in ipairs(shards) do assert(not shard.alive or shard.velocity == vector.zero, "a sleeper has a velocity") end
end)

test("pieces that nothing pushes stay where they are", function()
	kit.weightless()
	local pieces = sunder.breakNow(kit.crate { shape = { box = { 1.1, 1.2, 0.25 } }, pieces = 20, burst = 0 })
	step(30)
	for _, piece in ipairs(pieces) do near(piece.velocity, { 0, 0, 0 }, 0.02) end
end)

for _, shape in ipairs { { sphere = 0.3 }, { box = { 0.4, 0.4, 0.4 } }, { cylinder = { 0.2, 0.6 } } } do
	test("a fast " .. next(shape) .. " hits a thin wall, however it is turned and aimed", function()
		kit.weightless()
		local wall = sunder.spawn { shape = { box = { 0.2, 60, 60 } }, static = true, toughness = 1e6 }
		for _ = 1, 30 do
			local way = vector.normalize(vector.create(1, math.random() * 2 - 1, math.random() * 2 - 1))
			local turn, before = { yaw = math.random() * 6, roll = math.random() * 6 }, sunder.health(wall)
			local shot = kit.ball { shape = shape, position = way * -6, velocity = way * math.random(40, 300), rotation = turn }
			step(12)
			assert(sunder.health(wall) < before)
			sunder.despawn(shot)
		end
	end)
end

for _, spin in ipairs { 3, 5, 7, 9, 12 } do
	test("the tip of a bar that spins at " .. spin .. " rad/s hits a small crate, and spares one just out of reach", function()
		kit.weightless()
		kit.crate { shape = { box = { 10, 0.3, 0.3 } }, mass = 1e4, spin = { 0, 0, spin } }
		local small = { box = { 0.3, 0.3, 0.3 } }
		local hit = kit.crate { shape = small, position = { 0, 4.5, 0 }, toughness = 50, pieces = 0 }
		local spared = kit.crate { shape = small, position = { 0, -4.5, 0.33 }, toughness = 50 }
		step(math.ceil(60 * 2 / spin))
		assert(not hit.alive and sunder.health(spared) == 50)
		near(spared.velocity, { 0, 0, 0 }, 0.01)
	end)
end

-- In a tick the bar's end moves 0.9 m, and the crate is 0.3 m ahead of it.
for _, how in ipairs { "spawned with", "given" } do
	test("a bar hits a small crate in the very tick in which it is " .. how .. " its spin", function()
		kit.weightless()
		local spin = vector.create(0, 0, 12)
		local bar = kit.crate { shape = { box = { 10, 0.1, 0.1 } }, mass = 1e4, spin = how ~= "given" and spin or nil }
		local crate = kit.crate { shape = { box = { 0.2, 0.2, 0.2 } }, position = { 4.5, 0.45, 0 }, toughness = 50, pieces = 0 }
		if how == "given" then
			step(3)
			bar.spin = spin
		end
		step(2)
		assert(not crate.alive)
	end)
end

for _, case in { { 0.004, "loose" }, { 0.01, "loose" }, { 0.02, "loose" }, { 0.01, "tethered" } } do
	local thickness, kind = case[1], case[2]
	test(`a heap of {kind} splinters {thickness} m thick never has more energy than it fell with`, function()
		local floor = sunder.spawn { shape = { box = { 200, 2, 200 } }, position = { 0, -1, 0 }, static = true, invulnerable = true }
		local splinters = {}
		for i = 0, 23 do
			local corners = {}
			for k = 1, 10 do corners[k] = vector.create(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5) * vector.create(0.9, thickness, thickness) end
			local rotation = { yaw = 6 * math.random(), pitch = 6 * math.random(), roll = 6 * math.random() }
			splinters[i + 1] = sunder.spawn { shape = { hull = corners }, position = { i % 2 * 0.3, 0.6 + i // 2, 0 }, rotation = rotation, invulnerable = true }
			if kind == "tethered" then sunder.joint { type = "rope", a = splinters[i + 1], b = floor, length = 500 } end
		end
		local function energy()
			local sum = 0
			for _, it in splinters do
				local spin = sunder.unrotate(it.rotation, it.spin)
				sum += it.mass * (vector.dot(it.velocity, it.velocity) / 2 + 9.81 * it.center.y)
				for i, row in it.inertiaTensor do sum += vector.dot(row, spin) * ({ spin.x, spin.y, spin.z })[i] / 2 end
			end
			return sum
		end
		local start = energy()
		for tick = 1, 400 do
			step()
			assert(energy() < 1.01 * start, `{energy() / start} times as much in tick {tick}`)
		end
		assert(energy() < 0.01 * start)
	end)
end

test("flat stones of many facets lie on the floor, and not in it", function()
	sunder.spawn { shape = { box = { 200, 2, 200 } }, position = { 0, -1, 0 }, static = true, invulnerable = true }
	local stones = {}
	for i = 1, 40 do
		local corners, size = {}, vector.create(0.7, 0.004 * (1 + i % 5), 0.7)
		for k = 1, 40 do corners[k] = vector.create(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5) * size end
		local rotation = { yaw = 6 * math.random(), pitch = 6 * math.random(), roll = 6 * math.random() }
		stones[i] = sunder.spawn { shape = { hull = corners }, position = { 2 * i, 1, 0 }, rotation = rotation, invulnerable = true }
	end
	step(400)
	for i, stone in stones do
		assert(stone.center.y > 0 and stone.center.y < 0.02, `stone {i} is at {stone.center.y}`)
	end
end)

test("a slab stays on the facet that it lies on, though another is nearly as level", function()
	sunder.spawn { shape = { box = { 20, 2, 20 } }, position = { 0, -1, 0 }, static = true }
	local corners = {}
	for _, z in { -0.3, 0.3 } do
		for _, at in { { -1, 0 }, { 0.2, 0 }, { 1, 0.003 }, { -1, 0.1 }, { 0.8, 0.12 }, { 0.9, 0.115 }, { 1, 0.1 } } do table.insert(corners, { at[1], at[2], z }) end
	end
	local slab = sunder.spawn { shape = { hull = corners } }
	local start = slab.center
	step(120)
	near(slab.center, start, 0.001)
	assert(slab.velocity == vector.zero, "it is awake")
end)
