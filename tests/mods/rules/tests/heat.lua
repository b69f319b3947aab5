local kit, machines = require("kit"), require("machines")
local V = vector.create

local function timber(size, position, more)
	return machines.block(size, position, kit.with({ material = "wood", health = 100 }, more))
end

local function lightingTimes()
	local times = {}
	sunder.on("ignite", function(e) times[e.body] = times[e.body] or e.tick end)
	return times
end

test("fire climbs faster than it descends", function()
	local boards, times = {}, lightingTimes()
	for y = -4, 4 do boards[y] = timber({ 0.6, 0.5, 0.1 }, { 0, y / 2, 0 }) end
	sunder.ignite(boards[0])
	step(1500)
	assert(times[boards[4]] and times[boards[4]] < (times[boards[-4]] or math.huge) / 2)
end)

test("a wall stops flames that cross the same gap without it", function()
	local times, beside = lightingTimes(), {}
	for nth, z in { 0, 10 } do
		sunder.ignite(timber({ 0.3, 2, 2 }, { 0, 0, z }))
		beside[nth] = timber({ 0.1, 2, 2 }, { 0.4, 0, z })
	end
	machines.block({ 0.1, 6, 6 }, { 0.27, 0, 10 }, { material = "brick" })
	step(1500)
	assert(times[beside[1]] and not times[beside[2]])
end)

test("hot steel lights the wood that it lies on, and warm steel does not", function()
	local times, planks = lightingTimes(), {}
	for nth, kelvin in { 1300, 500 } do
		planks[nth] = timber({ 0.5, 0.05, 0.5 }, { 5 * nth, 0, 0 })
		sunder.spawn { shape = { box = { 0.3, 0.3, 0.3 } }, position = { 5 * nth, 0.175, 0 }, material = "steel" }.parts[1].temperature = kelvin
	end
	step(600)
	assert(times[planks[1]] and not times[planks[2]])
end)

test("heat runs along a bar, never uphill, and everything ends cold", function()
	local parts = {}
	for x = 0, 4 do parts[x + 1] = { shape = { box = { 0.1, 0.1, 0.1 } }, position = { x / 10, 0, 0 } } end
	local bar = sunder.spawn { parts = parts, bonds = "faces", material = "copper", static = true }
	bar.parts[1].temperature = 900
	step(400)
	for nth = 2, 5 do
		assert(bar.parts[nth].temperature > 300 and bar.parts[nth].temperature < bar.parts[nth - 1].temperature + 10)
	end
	sunder.set("world", "fireSpeed", 3000)
	step(3000)
	near(bar.parts[1].temperature, 293.15, 1e-3)
end)

test("a plank burns away when its two faces have charred through it", function()
	local plank, broken = timber({ 1, 0.03, 1 }, V(0, 0, 0)), kit.collect("break")
	sunder.ignite(plank)
	step(1800)
	-- Nine tenths of 15 mm at 0.65 mm a minute, and a minute of fire is a second.
	near(broken[1].tick / 60, 0.9 * 15 / 0.65, 1)
	assert(#sunder.bodies() == 0)
end)

test("a solid burns from where it is lit, wastes away, and is put out", function()
	local log = sunder.spawn { solid = { shape = { box = { 2, 0.4, 0.4 } }, cell = 0.05 }, material = "wood", static = true }
	local whole = log.mass
	assert(sunder.ignite(log, V(-1, 0, 0)))
	step(60)
	for _, flame in log.parts[1].flames do assert(flame.x < -0.5) end
	sunder.set("world", "fireSpeed", 600)
	step(600)
	assert(log.mass < 0.95 * whole)
	sunder.extinguish(log)
	local left = log.mass
	step(120)
	assert(not log.parts[1].burning and log.mass == left)
end)

test("of two posts under one load the thinner burns through first", function()
	local failed, posts = kit.collect("bondBreak"), {}
	for nth, side in { 0.14, 0.08 } do
		posts[nth] = sunder.spawn { bonds = "faces", loadBearing = true, material = "wood", position = { 6 * nth, 0, 0 }, parts = {
			{ shape = { box = { 0.3, 0.2, 0.3 } }, position = { 0, -0.1, 0 }, material = "granite", anchored = true },
			{ shape = { box = { side, 0.3, side } }, position = { 0, 0.15, 0 } },
			{ shape = { box = { 0.3, 0.3, 0.3 } }, position = { 0, 0.45, 0 }, material = "granite", mass = 6e3 },
		} }
		sunder.ignite(posts[nth].parts[2])
	end
	step(2400)
	assert(#failed > 0)
	for _, e in failed do assert(e.body == posts[2]) end
end)

test("warmth passes between parts that touch, well below a glow", function()
	local under = machines.block({ 0.2, 0.2, 0.2 }, { 0, 0, 0 }, { material = "steel" })
	local over = machines.block({ 0.2, 0.2, 0.2 }, { 0, 0.2, 0 }, { material = "steel" })
	for _ = 1, 1200 do
		under.parts[1].temperature = 370
		step()
	end
	assert(over.parts[1].temperature > 296 and over.parts[1].temperature < 370)
end)

test("a solid that cannot burn takes heat from a fire, gives it to tinder, and is quenched", function()
	local function steel(position)
		return sunder.spawn { solid = { shape = { box = { 0.3, 0.1, 0.3 } }, cell = 0.05 }, material = "steel", static = true, position = position }
	end
	local pot, hob, sunk = steel({ 0, 0.35, 0 }), steel({ 10, 0, 0 }), steel({ 20, 0, 0 })
	sunder.ignite(timber({ 1, 0.3, 1 }, { 0, 0, 0 }))
	local tinder = timber({ 0.2, 0.02, 0.2 }, { 10, 0.06, 0 })
	sunder.water { position = { 20, 0, 0 }, size = { 4, 4, 4 } }
	sunk.parts[1].temperature = 1500
	for _ = 1, 40 do
		hob.parts[1].temperature = 1500
		step(20)
	end
	assert(tinder.parts[1].charred > 0)
	assert(pot.parts[1].temperature > 373)
	near(sunk.parts[1].temperature, 293.15, 1)
end)

test("fire runs along a row of parts as fast one way as the other", function()
	local ends, ticks = {}, {}
	for way = 1, 2 do
		local parts = {}
		for i = 1, 20 do parts[i] = { shape = { box = { 0.1, 0.15, 0.15 } }, position = { i * 0.1, 0, 0 } } end
		local row = sunder.spawn { parts = parts, material = "hay", static = true, position = { 0, 0, 10 * way } }.parts
		sunder.ignite(row[way == 1 and 1 or 20])
		ends[way] = row[way == 1 and 20 or 1]
	end
	for tick = 1, 3000 do
		step()
		for way, part in ends do ticks[way] = ticks[way] or part.alive and part.burning and tick or nil end
	end
	near(ticks[1] / ticks[2], 1, 0.05)
end)
