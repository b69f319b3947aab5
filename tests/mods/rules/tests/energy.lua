local kit = require("kit")

local SINKS = { "plastic", "separation", "fragments", "excavation", "refused" }

local function ground(material, more)
	kit.weightless()
	return sunder.spawn(kit.with({
		solid = { shape = { box = { 8, 4, 8 } }, cell = 0.25 }, material = material, model = "energy",
		static = true, position = { 0, -2, 0 },
	}, more))
end

local function block(material, more)
	kit.weightless()
	return sunder.spawn(kit.with({ shape = { box = { 1, 1, 1 } }, material = material, model = "energy" }, more))
end

-- Nothing hurts it.
local function shot(mass, position, velocity)
	return kit.ball { mass = mass, position = position, velocity = velocity }
end

local function kinetic(body)
	return 0.5 * body.mass * vector.dot(body.velocity, body.velocity)
end

local function of(impacts, body)
	local own = {}
	for _, e in ipairs(impacts) do
		if e.body == body then table.insert(own, e) end
	end
	return own
end

for seed = 1, 40 do
	test("the ledger closes, and spends no more than arrived: crash " .. seed, function()
		math.randomseed(seed)
		kit.weightless()
		local materials = { "steel", "lead", "glass", "granite", "sand", "clay", "wood", "rigidFoam", "ice" }
		local function body(size, position, more)
			local def = { material = materials[math.random(#materials)], model = "energy", position = position }
			local shape = math.random(3) == 1 and { sphere = size / 2 } or { box = { size, size, size } }
			if math.random(2) == 1 then def.shape = shape else def.solid = { shape = shape, cell = size / 12 } end
			return sunder.spawn(kit.with(def, more))
		end
		local speed = 10 ^ (0.8 + 1.8 * math.random())
		local target = body(3, { 0, 0, 0 }, { static = math.random(2) == 1, burst = 0, severKick = 0 })
		local striker = body(1, { math.random() - 0.5, 2.4, 0 }, {
			velocity = { 0.3 * speed * math.random(), -speed, 0 }, rotation = { roll = math.random() },
			burst = 0, severKick = 0,
		})
		local arrived, impacts = kinetic(striker), kit.collect("impact")
		step(20)
		local own = table.move(of(impacts, target), 1, #of(impacts, target), #of(impacts, striker) + 1, of(impacts, striker))
		assert(#own > 0)
		for _, e in ipairs(impacts) do
			local sum = 0
			for _, sink in ipairs(SINKS) do
				assert(e[sink] >= 0)
				sum = sum + e[sink]
			end
			near(sum, e.absorbed, 1e-4 * e.absorbed)
			near(e.heat, 0.9 * e.plastic, 1e-4 * e.absorbed)
		end
		-- What was spent on throwing fragments can arrive a second time.
		assert(kit.sum(own, "absorbed") - kit.sum(own, "fragments") <= 1.001 * arrived)
	end)
end

test("two free bodies absorb the energy of their reduced mass, and keep their momentum", function()
	local a, b = block("lead", { velocity = { 20, 0, 0 } }), block("lead", { position = { 2, 0, 0 } })
	local impacts, before = kit.collect("impact"), kit.momentum()
	step(10)
	near(of(impacts, a)[1].absorbed, 0.5 * (11340 / 2) * 400 / 2, 500)
	near(of(impacts, b)[1].absorbed, of(impacts, a)[1].absorbed, 500)
	near(kit.momentum(), before, 1)
	near(a.velocity.x, 10, 0.01)
end)

test("a gentle knock is elastic", function()
	local wall, impacts = block("steel", { static = true }), kit.collect("impact")
	shot(10, { -1, 0, 0 }, { 2, 0, 0 })
	step(20)
	assert(impacts[1].regime == "elastic" and impacts[1].absorbed == 0 and wall.parts[1].level == 0)
end)

test("a shallow hit skids and heats, where a square one at the same speed craters", function()
	local land, impacts = ground("soil"), kit.collect("impact")
	local whole = land.volume
	local skid = block("steel", { position = { -3, 0.6, 0 }, velocity = { 50, -4, 0 } })
	step(4)
	assert(of(impacts, skid)[1].regime == "grazing" and land.volume == whole and skid.velocity.x > 40)
	assert(skid.parts[1].temperature > 300)
	block("steel", { position = { 0, 1, 2 }, velocity = { 0, -50, 0 } })
	step(4)
	assert(land.volume < whole - 1)
end)

test("a heavy shot goes on through a thin wall with what the wall did not take", function()
	for x, form in ipairs { "shape", "solid" } do
		local shape = { box = { 4, 0.125, 4 } }
		local def = { material = "aluminium", model = "energy", static = true, position = { 10 * x, 0, 0 } }
		def[form] = form == "shape" and shape or { shape = shape, cell = 0.0625 }
		kit.weightless()
		local wall, impacts = sunder.spawn(def), kit.collect("impact")
		local ball = shot(2000, { 10 * x, 2, 0 }, { 0, -150, 0 })
		local arrived, whole = kinetic(ball), wall.volume
		step(10)
		assert(ball.position.y < -5 and wall.alive and wall.volume < whole, form)
		near(kinetic(ball) + kit.sum(of(impacts, wall), "absorbed"), arrived, 0.01 * arrived)
		-- About its flow stress times the plug.
		near(kit.sum(of(impacts, wall), "absorbed"), 293e6 * math.pi * 0.25 ^ 2 * 0.125, 2e6)
	end
end)

test("a ball breaks a pane and flies on", function()
	local pane = block("glass", { shape = { box = { 0.01, 1, 1 } }, static = true })
	local ball = shot(50, { -1, 0, 0 }, { 10, 0, 0 })
	step(8)
	assert(not pane.alive and ball.velocity.x > 8 and #sunder.bodies() > 5)
end)

test("a dent moves a solid's surface in by the work over the flow stress, and keeps its mass", function()
	local plate, impacts = ground("lead", { solid = { shape = { box = { 4, 4, 4 } }, cell = 0.125 } }), kit.collect("impact")
	local mass, whole = plate.mass, plate.volume
	local punch = kit.crate { mass = 50000, position = { 0, 0.6, 0 }, velocity = { 0, -10, 0 } }
	step(5)
	sunder.despawn(punch)
	assert(impacts[1].outcome == "dent")
	near(whole - plate.volume, 2.5e6 / 14.5e6, 0.02)
	near(sunder.raycast({ 0, 1, 0 }, { 0, -1, 0 }, 3).point.y, -2.5e6 / 14.5e6, 0.05)
	near(plate.mass, mass, 1e-5 * mass)
	assert(plate.parts[1].temperature > 295)
end)

test("energy is spent inward: a hard layer shields the soft one under it", function()
	local function floor(x, layers)
		ground("sand", { position = { x, -2, 0 }, solid = { shape = { box = { 8, 4, 8 } }, cell = 0.25, layers = layers } })
		local ball = shot(1000, { x, 1, 0 }, { 0, -60, 0 })
		step(5)
		return ball.position.y
	end
	assert(floor(0, nil) < -1 and floor(20, { { material = "steel", thickness = 0.5 } }) > 0)
end)

test("a lighter build of the same material is weaker, by Gibson and Ashby", function()
	local impacts = kit.collect("impact")
	block("aluminium", { static = true, mass = 2700 * 0.04 })
	kit.crate { shape = { box = { 2, 2, 2 } }, mass = 10000, position = { 0, 1.6, 0 }, velocity = { 0, -4, 0 } }
	step(5)
	near(impacts[1].plastic / impacts[1].depth, 0.3 * 0.04 ^ 1.5 * 293e6, 0.05e6)
end)

test("one impact takes no more than impactShare, and the rest is refused", function()
	kit.weightless()
	kit.floor()
	local lump = sunder.spawn {
		solid = { shape = { box = { 1, 1, 1 } }, cell = 0.125 }, material = "clay", model = "energy",
		position = { 0, 1, 0 }, velocity = { 0, -200, 0 }, impactShare = 0.25,
	}
	local arrived, impacts = kinetic(lump), kit.collect("impact")
	step(1)
	assert(lump.volume >= 0.749 and lump.volume < 0.8 and impacts[1].refused > arrived / 2)
	near(impacts[1].absorbed, arrived, 0.001 * arrived)
end)

test("a part comes off along its seam for less than it takes to tear it up", function()
	kit.weightless()
	local parts = { kit.cube(0, 0, { anchored = true }), kit.cube(1, 0), kit.cube(2, 0) }
	local row = sunder.spawn { parts = parts, material = "aluminium", model = "energy" }
	local tip, impacts = row.parts[3], kit.collect("impact")
	sunder.damage(tip, 0.2 * tip.maxHealth)
	assert(tip.body == row)
	sunder.damage(tip, 0.1 * tip.maxHealth)
	step()
	assert(tip.alive and tip.body ~= row and impacts[2].separation > impacts[1].separation)
end)

test("heat stays with the shards, and cools", function()
	local bar = block("steel")
	sunder.damage(bar, 0.5 * bar.maxHealth, { 0.5, 0, 0 })
	local rise = bar.parts[1].temperature - 293.15
	-- 0.9 of the flow stress, over the heat capacity.
	near(rise, 0.9 * 352.5e6 / (7850 * 449), 1)
	local shard = sunder.breakNow(bar)[1].parts[1]
	near(shard.temperature, 293.15 + rise, 0.01)
	step(480)
	near(shard.temperature, 293.15 + rise / math.exp(1), 0.1)
end)

test("a fast enough hit makes powder, not pieces", function()
	local impacts = kit.collect("impact")
	local slow, fast = block("glass", { static = true }), block("glass", { static = true, position = { 0, 0, 50 } })
	shot(1e5, { -1, 0, 0 }, { 60, 0, 0 })
	shot(1e3, { -1, 0, 50 }, { 900, 0, 0 })
	step(1)
	assert(of(impacts, slow)[1].outcome == "fracture" and of(impacts, fast)[1].outcome == "pulverise")
end)

test("beforeDamage sees joules, and what it takes off is refused", function()
	local land, impacts, asked = ground("sand"), kit.collect("impact"), nil
	sunder.on("beforeDamage", function(e)
		asked, e.amount = asked or { e.model, e.amount }, 0
	end)
	local whole, ball = land.volume, shot(100, { 0, 0.5, 0 }, { 0, -40, 0 })
	step(3)
	assert(asked[1] == "energy" and land.volume == whole and ball.position.y > 0.2)
	near(asked[2], 80000, 100)
	near(impacts[1].refused, 80000, 100)
end)

test("a round is worth joulesPerDamage for each hit point", function()
	local land, impacts = ground("sand", { joulesPerDamage = 5000 }), kit.collect("impact")
	local whole = land.volume
	sunder.fire { position = { 0, 1, 0 }, velocity = { 0, -100, 0 }, damage = 10 }
	step(2)
	near(impacts[1].absorbed, 50000, 1)
	near(whole - land.volume, impacts[1].volume, 0.002)
	assert(impacts[1].volume > 0.05 and #sunder.rounds() == 0)
end)

test("weapons carve a solid with no durability at markCost, and collisions do not", function()
	kit.weightless()
	local rock = sunder.spawn { solid = { shape = { box = { 8, 4, 8 } }, cell = 0.25 }, static = true, position = { 0, -2, 0 } }
	sunder.fire { position = { 0, 1, 0 }, velocity = { 0, -100, 0 }, damage = 4 }
	shot(1000, { 3, 1, 3 }, { 0, -30, 0 })
	step(5)
	near(rock.volume, 256 - 4 / 8, 0.01)
	sunder.blast { position = { -2, 0, -2 }, radius = 3, damage = 16 }
	step()
	near(rock.volume, 256 - 20 / 8, 0.01)
	assert(sunder.health(rock) == math.huge)
end)

test("a charge pushes a body with the reflected impulse on its face, and hurts the other models", function()
	kit.weightless()
	local free = kit.crate { position = { 10.5, 0, 0 }, mass = 1000 }
	local worn = kit.crate { position = { -10.5, 0, 0 }, toughness = 1000 }
	sunder.blast { position = { 0, 0, 0 }, tnt = 8 }
	step()
	near(free.velocity.x, 2 * 125.6 / 1000, 0.002)
	near(sunder.health(worn), 1000 - 2 * 125.6, 2)
end)

test("a charge digs sand more than granite, and spends less than it holds", function()
	local sand, rock, impacts = ground("sand"), ground("granite", { position = { 200, -2, 0 } }), kit.collect("impact")
	sunder.blast { position = { 0, 0.1, 0 }, tnt = 20 }
	sunder.blast { position = { 200, 0.1, 0 }, tnt = 20 }
	step()
	assert(of(impacts, sand)[1].volume > 10 * of(impacts, rock)[1].volume and of(impacts, rock)[1].volume > 0)
	assert(kit.sum(impacts, "absorbed") < 20 * 4.184e6)
end)

test("base has 60 materials and 12 kinds of ground, each with its source", function()
	local materials, grounds = 0, 0
	for _, material in pairs(sunder.definitions("material")) do
		if material.source and material.userData and material.userData.ground then
			grounds = grounds + 1
		elseif material.source then
			materials = materials + 1
		end
	end
	assert(materials >= 60 and grounds >= 12)
end)

test("a fast ball that meets a curved solid squarely leaves all its energy there", function()
	local shape = { shape = { capsule = { 4, 6 } }, cell = 0.125 }
	local dome = ground("steel", { position = { 0, 0, 0 }, rotation = { roll = math.pi / 2 }, solid = shape })
	local impacts = kit.collect("impact")
	for i = 1, 12 do
		local way = vector.create(0, math.cos(i), math.sin(i))
		local ball = kit.ball { shape = { sphere = 0.4 }, mass = 2000, position = way * 9.4 + vector.create(i / 2 - 3, 0, 0), velocity = way * -200 }
		table.clear(impacts)
		step(4)
		near(kit.sum(of(impacts, dome), "absorbed"), 40e6, 2e6)
		assert(vector.dot(ball.position, way) > 3.9)
		sunder.despawn(ball)
	end
end)

test("energy: a hook is asked before the bodies exchange any impulse", function()
	sunder.set("world", "gravity", { 0, 0, 0 })
	sunder.spawn { shape = { box = { 0.2, 2, 2 } }, material = "steel", model = "energy", static = true }
	local ball = sunder.spawn { shape = { sphere = 0.1 }, material = "steel", position = { -3, 0, 0 }, velocity = { 200, 0, 0 } }
	local seen
	sunder.on("beforeDamage", function(e)
		if e.model == "energy" then seen = seen or ball.velocity.x end
	end)
	step(5)
	near(seen, 200, 1e-3)
	assert(not ball.alive or ball.velocity.x < 100)
end)

test("a charge breaks a closed room's side window, and spares a free pane that is edge-on to it", function()
	local function pane(x)
		return sunder.spawn { shape = { box = { 1.6, 1, 0.006 } }, position = { x, 0, -0.003 }, material = "glass", model = "energy", static = true }
	end
	for _, wall in ipairs {
		{ { 0.2, 1.4, 3 }, { 5.1, 0, -1.5 } }, { { 0.2, 1.4, 3 }, { 6.9, 0, -1.5 } }, { { 1.6, 0.2, 3 }, { 6, 0.6, -1.5 } },
		{ { 1.6, 0.2, 3 }, { 6, -0.6, -1.5 } }, { { 2, 1.4, 0.2 }, { 6, 0, -3.1 } },
	} do
		sunder.spawn { shape = { box = wall[1] }, position = wall[2], static = true, material = "concrete" }
	end
	local window, free = pane(6), pane(-6)
	-- The incident wave has 456 kPa there, and windows break at 7 kPa (Clancey, 1972).
	sunder.blast { position = { 0, 0, 0 }, tnt = 50 }
	step(3)
	assert(not window.alive and free.alive)
end)
