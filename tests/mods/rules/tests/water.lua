local kit, machines = require("kit"), require("machines")
local V = vector.create

for _, case in { { { sphere = 0.5 }, 1000 }, { { cylinder = { 0.8, 0.4 } }, 1025 }, { { box = { 0.05, 0.02, 0.05 } }, 1000 },
	{ { hull = { { 0, 0, 0 }, { 2, 0, 0 }, { 0, 1, 0 }, { 0, 0, 3 } } }, 13500 } } do
	test(`a {next(case[1])} of wood displaces its weight of a liquid of {case[2]} kg/m³, and sleeps`, function()
		machines.sea { density = case[2] }
		local body = sunder.spawn { shape = case[1], material = "wood", position = { 0, 1, 0 } }
		step(7200)
		near(body.submerged * case[2] / sunder.definition("material", "wood").density, 1, 0.02)
		assert(sunder.workload().awake == 0)
	end)
end

test("a current carries a log at its own speed", function()
	machines.sea { velocity = { 1.5, 0, 0 } }
	local log = sunder.spawn { shape = { box = { 0.3, 0.3, 3 } }, material = "wood" }
	step(1800)
	near(log.velocity, V(1.5, 0, 0), 0.03)
end)

test("a tall light box falls on its side", function()
	machines.sea()
	local box = sunder.spawn { shape = { box = { 1, 3, 1 } }, mass = 900, position = { 0, 0.6, 0 }, rotation = { roll = 0.05 } }
	step(1800)
	near(sunder.rotate(box.rotation, { 0, 1, 0 }).y, 0, 0.05)
end)

test("cargo stays dry in a hull, and sets it deeper by its weight", function()
	machines.sea()
	local punt = machines.punt()
	local crate = kit.crate { position = { 0, 0.51, 0 }, mass = 2500 }
	step(1500)
	near(punt.position.y, -(punt.mass + 2500) / (1000 * 5 * 2.5), 0.02)
	assert(crate.submerged == 0 and punt.flooded == 0 and not sunder.depth(sunder.toWorld(punt, { 2, 0.1, 0 })))
end)

test("a bulkhead keeps a holed hull afloat, down by that end", function()
	machines.sea()
	local punt = machines.punt(true)
	step(300)
	sunder.despawn(punt.parts[48])
	step(3600)
	local stern, bow = sunder.toWorld(punt, { -2, 0.1, 0 }), sunder.toWorld(punt, { 2, 0.1, 0 })
	assert(punt.flooded > 0.3 and bow.y < stern.y - 0.1 and bow.y > -3 and sunder.depth(bow) and not sunder.depth(stern))
end)

test("a swimmer floats, dives and comes up", function()
	machines.sea()
	local swimmer = sunder.spawn { character = {}, position = { 0, 2, 0 } }
	step(600)
	near(swimmer.submerged, 0.8, 0.03)
	sunder.move(swimmer, { 0, -1.5, 0 })
	step(180)
	assert(swimmer.position.y < -4)
	sunder.move(swimmer, vector.zero)
	step(900)
	near(swimmer.submerged, 0.8, 0.03)
end)

test("what floats falls when the water is drained", function()
	local sea, raft = machines.sea(), kit.crate { mass = 300 }
	step(2400)
	sunder.despawn(sea)
	step(30)
	near(raft.velocity.y, -kit.G / 2, 0.2)
end)

--- A barge of 20 by 3 by 6 m in 2 cm steel, which draws 33 cm. Its stern is a wall of the given plates.
local function barge(stern)
	local parts = { { shape = { box = { 20, 0.02, 6 } }, position = { 0, -0.01, 0 } }, { shape = { box = { 0.02, 3, 5.96 } }, position = { 9.99, 1.5, 0 } } }
	for _, side in { -1, 1 } do table.insert(parts, { shape = { box = { 20, 3, 0.02 } }, position = { 0, 1.5, side * 2.99 } }) end
	for _, plate in stern do table.insert(parts, { shape = { box = { 0.02, plate[1], plate[2] } }, position = { -9.99, plate[3], plate[4] } }) end
	machines.sea()
	return sunder.spawn { parts = parts, bonds = "faces", material = "steel", position = { 0, -0.31, 0 } }
end

test("a barge with no stern fills as over a weir, and goes down by the bow", function()
	local boat = barge {}
	-- Before the weight of the bow has lifted the sill.
	step(6)
	near(boat.flooded / 0.1 / (2 / 3 * 0.61 * 5.96 * math.sqrt(2 * 9.81) * 0.31 ^ 1.5), 1, 0.15)
	step(3600)
	local stern, bow = sunder.toWorld(boat, { -10, 0, 0 }), sunder.toWorld(boat, { 10, 0, 0 })
	assert(bow.y < -1 and stern.y > -0.31)
end)

test("a hole at the foot of a wall lets water in", function()
	local boat = barge { { 2.8, 5.96, 1.6, 0 }, { 0.2, 2.83, 0.1, -1.565 }, { 0.2, 2.83, 0.1, 1.565 } }
	step(60)
	near(boat.flooded / (0.61 * 0.2 * 0.3 * math.sqrt(2 * 9.81 * 0.21)), 1, 0.15)
end)

test("a boat keeps its water while it is static", function()
	local boat = barge {}
	step(120)
	local before = boat.flooded
	boat.static = true
	step(5)
	boat.static = false
	step()
	assert(before > 1)
	near(boat.flooded, before, 0.1)
end)

test("a flood lifts what floats in a pond, and the slowest current carries it", function()
	sunder.water { position = { 0, -2, 0 }, size = { 10, 4, 10 } }
	local raft = sunder.spawn { shape = { box = { 1, 0.2, 1 } }, material = "wood" }
	step(600)
	sunder.water { position = { 0, -1, 0 }, size = { 100, 8, 100 }, velocity = { 0.05, 0, 0 } }
	step(5400)
	near(raft.position.y, 3, 0.1)
	near(raft.velocity.x, 0.05, 0.005)
end)

test("a floating beam sags under a heavy middle, as beam theory says, and an even one does not bend", function()
	machines.sea()
	local function beam(z, middle)
		local parts = {}
		for x = 1, 20 do
			parts[x] = { shape = { box = { 1, 0.5, 1 } }, position = { x - 10.5, 0, z }, mass = (x == 10 or x == 11) and middle or 100 }
		end
		return sunder.spawn { parts = parts, material = "wood", loadBearing = true }
	end
	local laden, even = beam(0, 2300), beam(5, 100)
	step(1200)
	-- The water carries the extra 4,400 kg evenly, so half of it acts 5 m from the middle, and lies 0.5 m from it.
	local expected = 2200 * kit.G * (5 - 0.5) / (0.5 ^ 2 / 6)
	near(laden.bonds[10].tension / expected, 1, 0.03)
	near(even.bonds[10].tension / expected, 0, 0.01)
	assert(sunder.workload().awake == 0)
end)

test("a hull hogs with its cargo at the ends, and not with it spread out", function()
	machines.sea()
	--- The greatest tension in the bottom of an open barge of 12 by 1 by 2 m, with 4 t of ballast at some places along it.
	local function ballasted(z, places)
		local parts = {}
		local function plate(size, x, y, across, mass)
			table.insert(parts, { shape = { box = size }, position = { x, y, z + across }, mass = mass })
		end
		for x = -5.5, 5.5 do
			plate({ 1, 0.1, 2 }, x, 0.05, 0, 50 + (table.find(places, math.abs(x)) and 2000 / #places or 0))
			for _, side in { -1, 1 } do plate({ 1, 1, 0.1 }, x, 0.6, side * 0.95, 20) end
		end
		for _, side in { -1, 1 } do plate({ 0.1, 1, 1.8 }, side * 5.95, 0.6, 0, 1) end
		return sunder.spawn { parts = parts, bonds = "faces", material = "steel", loadBearing = true }
	end
	local function amidships(body)
		local most = 0
		for _, bond in body.bonds do
			local a, b = bond.a.position, bond.b.position
			if a.x * b.x < 0 and a.y > body.center.y then most = math.max(most, bond.tension) end
		end
		return most
	end
	local ends, spread = ballasted(0, { 5.5 }), ballasted(6, { 0.5, 1.5, 2.5, 3.5, 4.5, 5.5 })
	step(1500)
	-- The section is a channel, whose neutral axis is 0.325 m up. Each 2 t is 5.5 m out, and its lift 3 m.
	local inertia = 2 * 0.1 ^ 3 / 12 + 0.2 / 12 + 0.4 * 0.275 ^ 2
	local expected = 2000 * kit.G * (5.5 - 3) * (1.1 - 0.325) / inertia
	near(amidships(ends) / expected, 1, 0.1)
	near(amidships(spread) / expected, 0, 0.1)
end)

test("the water in a hull weighs nothing in free fall", function()
	local sea, punt = machines.sea(), machines.punt(true)
	step(300)
	sunder.despawn(punt.parts[48])
	step(600)
	sunder.despawn(sea)
	step(3)
	local spin = punt.spin
	step(60)
	assert(punt.flooded > 0.3)
	near(punt.spin, spin, 0.005)
end)
