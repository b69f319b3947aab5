local kit = require("kit")

local function prism(sides, radius, height)
	local corners = {}
	for i = 1, sides do
		local x, z = radius * math.cos(2 * math.pi * i / sides), radius * math.sin(2 * math.pi * i / sides)
		table.insert(corners, { x, -height / 2, z })
		table.insert(corners, { x, height / 2, z })
	end
	return { hull = corners }
end

local function floor(shape, more)
	return sunder.spawn(kit.with({ shape = shape, position = { 0, -0.5, 0 }, static = true, restitution = 0 }, more))
end

local BARREL = { cylinder = { 0.3, 1 } }
local LYING = { roll = math.pi / 2 }
local FLOORS = {
	{ "a yard", { box = { 24, 1, 24 } } },
	{ "a field", { box = { 400, 1, 400 } } },
	{ "a plain", { box = { 2000, 1, 2000 } } },
	{ "a disc", { cylinder = { 50, 1 } } },
	{ "an octagon", prism(8, 50, 1) },
}
-- Each with the height of its centre.
local THINGS = {
	{ { box = { 0.6, 1, 0.6 } }, 0.5 },
	{ BARREL, 0.5 },
	{ { cylinder = { 0.25, 3 } }, 1.5 },
	{ prism(4, 0.4, 1), 0.5 },
	{ prism(12, 0.3, 1), 0.5 },
	{ { capsule = { 0.2, 0.8 } }, 0.2, LYING },
	{ BARREL, 0.3, LYING },
}

for _, case in ipairs(FLOORS) do
	test("what is set flush on " .. case[1] .. " stays there, and falls asleep", function()
		floor(case[2])
		local places = {}
		for x, thing in ipairs(THINGS) do
			for z = -1, 1 do
				local at = vector.create(1.7 * x - 7, thing[2], 1.9 * z)
				places[sunder.spawn { shape = thing[1], position = at, rotation = thing[3] }] = at
			end
		end
		step(120)
		for body, at in pairs(places) do near(body.position, at, 0.003) end
		assert(sunder.workload().awake == 0)
	end)
end

test("a table on four round legs stands on a field", function()
	floor(FLOORS[2][2])
	local parts = { { shape = { box = { 1.2, 0.1, 1.2 } }, position = { 0, 1.05, 0 } } }
	for i = 0, 3 do
		table.insert(parts, { shape = { cylinder = { 0.1, 1 } }, position = { i % 2 - 0.5, 0.5, i // 2 - 0.5 } })
	end
	local stand = sunder.spawn { parts = parts, bonds = "faces", position = { 3, 0, 2 } }
	step(120)
	near(stand.position, vector.create(3, 0, 2), 0.003)
	assert(sunder.workload().awake == 0)
end)

test("a barrel stands on the rim while its centre is over the floor, and falls once it is not", function()
	floor(FLOORS[2][2])
	local safe = sunder.spawn { shape = BARREL, position = { 199.9, 0.5, 0 } }
	local lost = sunder.spawn { shape = BARREL, position = { 200.1, 0.5, 5 } }
	step(180)
	near(safe.position, vector.create(199.9, 0.5, 0), 0.003)
	assert(lost.position.y < -5)
end)

test("a hull slides v² / 2μg on a field", function()
	floor(FLOORS[2][2], { friction = 0.4 })
	local puck = sunder.spawn { shape = prism(7, 0.5, 0.2), position = { 0, 0.1, 0 }, velocity = { 6, 0, 0 }, friction = 0.4 }
	step(150)
	near(puck.position, vector.create(36 / (2 * 0.4 * kit.G), 0.1, 0), 0.1)
end)

test("a cylinder that slides on a field ends up rolling at two thirds of its speed", function()
	floor(FLOORS[2][2])
	local log = sunder.spawn { shape = BARREL, position = { 0, 0.3, 0 }, rotation = LYING, velocity = { 0, 0, 3 } }
	step(120)
	near(log.velocity.z, 2, 0.02)
	near(log.position.y, 0.3, 0.003)
end)

test("a barrel that lands on a field pays mass × √(2gh)", function()
	floor(FLOORS[2][2])
	local barrel = sunder.spawn { shape = BARREL, position = { 9, 2.5, 4 }, mass = 10, restitution = 0, toughness = 500 }
	step(120)
	near(500 - sunder.health(barrel), 10 * math.sqrt(2 * kit.G * 2), 3)
	near(barrel.position, vector.create(9, 0.5, 4), 0.01)
end)

test("no hull falls through a plain, however it is turned", function()
	floor(FLOORS[3][2])
	local hulls = {}
	for i = 0, 399 do
		local turn = { yaw = 6 * math.random(), pitch = 6 * math.random(), roll = 6 * math.random() }
		local at = { 4 * (i % 20), 3 + 3 * math.random(), 4 * (i // 20) }
		table.insert(hulls, sunder.spawn { shape = prism(6, 0.3, 0.9), position = at, rotation = turn, velocity = { 0, -150, 0 } })
	end
	step(6)
	for _, hull in ipairs(hulls) do assert(hull.position.y > -0.5) end
end)

test("no rod passes a thick floor, however it lands", function()
	floor({ box = { 400, 2, 400 } }, { position = { 0, -1, 0 } })
	local rods = {}
	for i = 0, 199 do
		local turn = { yaw = 6 * math.random(), pitch = 6 * math.random(), roll = 6 * math.random() }
		local shape = i % 2 == 0 and { box = { 0.1, 3, 0.1 } } or { cylinder = { 0.05, 3 } }
		local at = { 8 * (i % 15) - 56, 2 + 3 * math.random(), 8 * (i // 15) - 56 }
		table.insert(rods, sunder.spawn { shape = shape, position = at, rotation = turn, velocity = { 0, -150, 0 } })
	end
	step(30)
	for _, rod in ipairs(rods) do assert(rod.position.y > -2) end
end)
