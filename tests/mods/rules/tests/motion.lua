-- Loose bodies, against closed forms and conservation laws.
local kit = require("kit")
local G, V, length = kit.G, vector.create, vector.magnitude

local function random(least, greatest) return least + (greatest - least) * math.random() end
local function anyWay() return vector.normalize(V(random(-1, 1), random(-1, 1), random(-1, 1))) end

test("motion: a pile of planks is as high as their thicknesses, and falls asleep", function()
	kit.floor()
	local top
	for i = 1, 30 do
		top = kit.crate { shape = { box = { 1.2, 0.04, 0.8 } }, position = { 0, 0.04 * i - 0.02, 0 } }
	end
	step(240)
	near(top.position.y + 0.02, 1.2, 0.012)
	assert(sunder.workload().awake == 0)
end)

test("motion: a tower of crates that are put face on face takes no hit", function()
	kit.floor()
	local hits = kit.collect("contact")
	for i = 1, 12 do
		kit.crate { position = { 0, i - 0.5, 0 }, toughness = 50 }
	end
	step(120)
	assert(#hits == 0)
end)

test("motion: an anvil lands on a box of a hundredth its mass, and does not bounce", function()
	kit.floor()
	kit.crate { position = { 0, 0.5, 0 } }
	local anvil = kit.crate { position = { 0, 2, 0 }, mass = 1000 }
	step(30)
	for _ = 1, 120 do
		step()
		near(anvil.position.y, 1.5, 0.02)
	end
end)

test("motion: a ball bounces to the square of its restitution", function()
	sunder.spawn { shape = { box = { 9, 1, 9 } }, position = { 0, -0.5, 0 }, static = true, restitution = 0.8 }
	local ball, top = kit.ball { position = { 0, 3.25, 0 }, restitution = 0.8 }, 0
	step(55)
	for _ = 1, 60 do
		step()
		top = math.max(top, ball.position.y - 0.25)
	end
	near(top, 3 * 0.8 ^ 2, 0.03)
end)

test("motion: a sliding ball comes to roll at five sevenths of its speed", function()
	kit.floor()
	local ball = kit.ball { position = { -20, 0.25, 0 }, velocity = { 7, 0, 0 } }
	step(90)
	near(ball.velocity.x, 5, 0.02)
	near(-ball.spin.z * 0.25, 5, 0.02)
end)

test("motion: a mast that leans just past its foot topples, and one just short of that stands", function()
	kit.floor()
	local function mast(share, z)
		local turn = sunder.rotation({ 0, 0, 1 }, -share * math.atan(0.5 / 12))
		local position = sunder.rotate(turn, { -0.25, 6, 0 }) + V(0, 0, z)
		return kit.crate { shape = { box = { 0.5, 12, 0.5 } }, mass = 3000, rotation = turn, position = position }
	end
	local falls, stands = mast(1.15, 0), mast(0.85, 5)
	step(900)
	assert(falls.position.y < 1 and stands.position.y > 5.9)
end)

for name, shape in { crate = { box = { 0.5, 0.5, 0.5 } }, ball = { sphere = 0.25 }, drum = { cylinder = { 0.3, 0.5 } } } do
	test(`motion: a {name} glides over paving at any angle, and a kerb still stops it`, function()
		for x = -1, 9 do
			for z = -1, 6 do
				sunder.spawn { shape = { box = { 1, 0.2, 1 } }, position = { x, -0.1, z }, static = true, friction = 0 }
			end
		end
		sunder.spawn { shape = { box = { 1, 0.3, 20 } }, position = { 9, 0.15, 0 }, static = true, friction = 0, restitution = 0 }
		local body = kit.crate { shape = shape, position = { 0, 0.25, 0 }, velocity = { 5.13, 0, 1.87 }, friction = 0 }
		local hits = kit.collect("contact")
		step(90)
		near(body.velocity, { 5.13, 0, 1.87 }, 0.01)
		assert(#hits == 0)
		step(15)
		assert(#hits > 0 and body.velocity.x < 0.5)
	end)
end

test("motion: a sharp edge that slides along the floor is stopped by a wall", function()
	sunder.spawn { shape = { box = { 20, 1, 9 } }, position = { 0, -0.5, 0 }, static = true, friction = 0 }
	sunder.spawn { shape = { box = { 1, 2, 9 } }, position = { 3.5, 1, 0 }, static = true, restitution = 0 }
	local points = { { 1, 0, -0.5 }, { 1, 0, 0.5 }, { 0, 0, -0.5 }, { 0, 0, 0.5 }, { 0, 0.3, -0.5 }, { 0, 0.3, 0.5 } }
	local wedge = kit.crate { shape = { hull = points }, velocity = { 3, 0, 0 }, friction = 0 }
	local start = wedge.center.x
	step(90)
	assert(wedge.center.x - start < 2.01)
end)

test("motion: nothing that is struck or ricochets leaves a room with thin walls", function()
	kit.weightless()
	for _, axis in { V(1, 0, 0), V(0, 1, 0), V(0, 0, 1) } do
		for side = -1, 1, 2 do
			sunder.spawn { shape = { box = V(7, 7, 7) - axis * 6.9 }, position = axis * side * 3, static = true, restitution = 0.8 }
		end
	end
	local bodies = {}
	for i = 0, 26 do
		local shape = if i % 2 == 0 then { sphere = 0.2 } else { box = { 0.4, 0.4, 0.4 } }
		local position, velocity = V(i % 3 - 1, i // 3 % 3 - 1, i // 9 - 1) * 1.7, anyWay() * (i % 3) * 30
		table.insert(bodies, kit.crate { shape = shape, position = position, velocity = velocity, restitution = 0.8 })
	end
	for _ = 1, 180 do
		step()
		for _, body in bodies do
			local at = vector.abs(body.position)
			assert(math.max(at.x, at.y, at.z) < 3, tostring(body.position))
		end
	end
end)

test("motion: rods that land askew at 150 m/s stay above a floor as thin as they are", function()
	sunder.spawn { shape = { box = { 400, 0.05, 400 } }, position = { 0, -0.025, 0 }, static = true }
	local rods = {}
	for i = 1, 20 do
		local def = { shape = { box = { 0.05, 3, 0.05 } }, rotation = { roll = 0.07 * i }, velocity = { 0, -150, 0 } }
		rods[i] = sunder.spawn(kit.with(def, { position = { 8 * i - 80, 3 + 0.13 * i, 0 } }))
	end
	step(30)
	for _, rod in rods do
		assert(rod.position.y > 0)
	end
end)

test("motion: a pane of the energy model that is dropped askew lies on the floor", function()
	kit.floor()
	local panes = {}
	for i = 1, 12 do
		local def = { shape = { box = { 1.2, 0.02, 0.9 } }, material = "glass", model = "energy", rotation = { roll = 0.02 * i } }
		panes[i] = sunder.spawn(kit.with(def, { position = { 3 * i - 20, 0.012 * i + 0.1, 0 } }))
	end
	step(120)
	for _, pane in panes do
		assert(not pane.alive or pane.center.y > 0)
	end
end)

local function anyBody(position, more)
	local size = V(random(0.2, 0.7), random(0.2, 0.7), random(0.2, 0.7))
	local shapes = { { box = size }, { sphere = size.x / 2 }, { cylinder = { size.x / 2, size.y } }, { capsule = { size.x / 4, size.y / 2 } } }
	local def = { shape = shapes[math.random(4)], mass = 10 ^ random(0.5, 2), position = position, spin = anyWay() * 3 }
	return sunder.spawn(kit.with(kit.with(def, { rotation = sunder.rotation(anyWay(), random(0, 3)), restitution = random(0, 0.5) }), more))
end

for round = 1, 4 do
	test(`motion: random heap {round} never gains energy, and ends above the floor`, function()
		math.randomseed(round)
		kit.floor()
		local bodies = {}
		for i = 0, 20 * round - 1 do
			table.insert(bodies, anyBody(V(i % 3 + random(0, 0.1), 1 + i // 9, i // 3 % 3) * 1.3))
		end
		local least = kit.energy(bodies, G)
		-- What is left of an overlap is taken out by lifting, so the heap may rise by the linear slop.
		local lift = kit.sum(bodies, "mass") * G * 0.005
		for _ = 1, 300 do
			step()
			local now = kit.energy(bodies, G)
			assert(now < least + lift, `{now} J after {least} J`)
			least = math.min(least, now)
		end
		for _, body in bodies do
			assert(body.position.y > 0.04)
		end
	end)

	test(`motion: random swarm {round} keeps its momentum as it collides`, function()
		math.randomseed(round)
		kit.weightless()
		local bodies, hits = {}, kit.collect("contact")
		for i = 0, 26 do
			local at = V(i % 3 - 1, i // 3 % 3 - 1, i // 9 - 1) * 1.5
			table.insert(bodies, anyBody(at, { velocity = at * -4 }))
		end
		local momentum, energy = kit.momentum(), kit.energy(bodies, 0)
		step(90)
		near(length(kit.momentum() - momentum), 0, 1e-4 * math.sqrt(2 * energy * kit.sum(bodies, "mass")))
		assert(#hits > 10 and kit.energy(bodies, 0) < energy)
	end)
end

test("motion: a ray meets a drum and a capsule where geometry says", function()
	local drum = sunder.spawn { shape = { cylinder = { 0.5, 2 } }, static = true }
	sunder.spawn { shape = { capsule = { 0.5, 2 } }, position = { 0, 0, 50 }, static = true }
	local side, cap = sunder.raycast({ -9, 0.9, 0.3 }, { 1, 0, 0 }, 20), sunder.raycast({ 0.3, 9, 0 }, { 0, -1, 0 }, 20)
	near(side.distance, 8.6, 1e-5)
	near(side.normal, { -0.8, 0, 0.6 }, 1e-5)
	assert(cap.body == drum and cap.distance == 8 and cap.normal == V(0, 1, 0))
	near(sunder.raycast({ 0.3, -9, 50 }, { 0, 1, 0 }, 20).point, { 0.3, -1.4, 50 }, 1e-5)
	assert(not sunder.raycast({ -9, 1.01, 0 }, { 1, 0, 0 }, 20) and not sunder.raycast({ -9, 0, 0 }, { 1, 0, 0 }, 8.4))
	for _ = 1, 2000 do
		local way = anyWay()
		local hit = sunder.raycast(V(0, 0, 50) + anyWay() * 0.45 - way * 20, way, 40)
		near(length(hit.point - V(0, math.clamp(hit.point.y, -1, 1), 50)), 0.5, 1e-4)
	end
end)

test("a glancing hit of two elastic balls keeps their energy, whenever in a tick it comes", function()
	kit.weightless()
	for nth = 0, 7 do
		local ball = { restitution = 1, friction = 0 }
		local cue = kit.ball(kit.with({ position = { -2 - nth / 48, 0, 9 * nth }, velocity = { 10, 0, 0 } }, ball))
		local struck = kit.ball(kit.with({ position = { 0, 0.25, 9 * nth } }, ball))
		step(20)
		near(kit.energy({ cue, struck }, 0), 500, 5)
		near(vector.magnitude(struck.velocity), 10 * math.cos(math.pi / 6), 0.3)
	end
end)

test("a body that a small force speeds up does not fall asleep", function()
	kit.crate { shape = { box = { 60, 1, 60 } }, position = { 0, -0.5, 0 }, static = true, friction = 0 }
	local sled = kit.crate { position = { 0, 0.5, 0 }, mass = 1000, friction = 0 }
	sunder.on("tick", function() sunder.force(sled, { 10, 0, 0 }) end)
	step(600)
	near(sled.velocity.x, 0.1, 0.002)
end)

test("a ray meets a small ball from a kilometre away", function()
	local ball = kit.ball { shape = { sphere = 0.05 }, position = { 3, 4, 5 }, static = true }
	for _ = 1, 100 do
		local way = vector.normalize(vector.create(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5))
		near(sunder.raycast(ball.position + way * 1000, -way, 2000).distance, 999.95, 0.005)
	end
end)

test("a roller slides over loose planks that lie flush", function()
	kit.floor()
	for x = 0, 24 do kit.crate { shape = { box = { 1, 0.2, 3 } }, position = { x, 0.1, 0 }, mass = 1400, friction = 0 } end
	step(60)
	local roller = kit.crate { shape = { cylinder = { 0.3, 0.6 } }, position = { 0.2, 0.5, 0 }, velocity = { 10, 0, 0 }, friction = 0 }
	step(120)
	near(roller.velocity.x, 10, 0.05)
end)

test("an elastic ball keeps its speed in a corner, however soon after one wall it meets the other", function()
	kit.weightless()
	for _, at in ipairs { { 3, 0, 0 }, { 0, 3, 0 } } do
		sunder.spawn { shape = { box = { 2 + 4 * at[2] / 3, 2 + 4 * at[1] / 3, 6 } }, position = at, static = true, restitution = 1, friction = 0 }
	end
	for nth = 0, 15 do
		local ball = kit.ball { restitution = 1, friction = 0, position = { 0, -nth * 0.00625, 0 }, velocity = { 5, 5, 0 } }
		step(30)
		near(vector.magnitude(ball.velocity - vector.create(-5, -5, 0)), 0, 0.01)
		sunder.despawn(ball)
	end
end)

test("a ball that reaches a wall just as the tick ends bounces, whatever else bounces in that tick", function()
	kit.weightless()
	sunder.spawn { shape = { box = { 1, 6, 60 } }, position = { 0.75, 0, 0 }, static = true, restitution = 1, friction = 0 }
	local balls = {}
	for nth = 1, 16 do
		local gap = nth % 2 == 0 and 0.05 or 0.1 + nth * 1e-5
		balls[nth] = kit.ball { restitution = 1, friction = 0, position = { -gap, 0, nth }, velocity = { 6, 0, 0 } }
	end
	step(5)
	for _, ball in balls do near(ball.velocity.x, -6, 0.01) end
end)

test("elastic balls in a box keep their energy, however many meet in one tick", function()
	kit.weightless()
	for _, way in ipairs { vector.create(1, 0, 0), vector.create(0, 1, 0), vector.create(0, 0, 1) } do
		for side = -2.5, 2.5, 5 do
			sunder.spawn { shape = { box = vector.one * 6 - way * 5 }, position = way * side, static = true, restitution = 1, friction = 0 }
		end
	end
	local balls = {}
	for nth = 1, 60 do
		balls[nth] = kit.ball {
			restitution = 1, friction = 0, position = 0.8 * (vector.create(nth % 4, nth // 4 % 4, nth // 16) - vector.one * 1.5),
			velocity = 20 * vector.create(math.sin(nth), math.cos(2 * nth), math.sin(3 * nth + 1)),
		}
	end
	local first = kit.energy(balls, 0)
	local energy = first
	for tick = 1, 600 do
		step()
		local now = kit.energy(balls, 0)
		assert(now < 1.001 * energy, `{now / energy} in tick {tick}`)
		energy = now
	end
	assert(energy > 0.9 * first, energy / first)
end)

test("a column of 40 crates stands still and falls asleep", function()
	kit.floor()
	local top
	for nth = 1, 40 do top = kit.crate { position = { 0.03 * math.sin(2.1 * nth), 1.01 * nth - 0.5, 0 } } end
	local start = top.position
	step(300)
	near(top.position, vector.create(start.x, 39.5, 0), 0.02)
	assert(sunder.workload().awake == 0)
end)

test("a tower of 30 crossed layers of small blocks stands", function()
	kit.floor()
	local top
	for layer = 1, 30 do
		for nth = -1, 1 do
			local rotation = { yaw = layer * math.pi / 2 }
			local position = sunder.rotate(rotation, { 0, 0.015 * (layer - 0.5), nth * 0.025 })
			top = kit.crate { shape = { box = { 0.075, 0.015, 0.024 } }, mass = 0.02, position = position, rotation = rotation }
		end
	end
	local start = top.position
	step(420)
	near(top.position, start, 0.01)
end)

test("an elastic box that tumbles never bounces higher than it fell from", function()
	sunder.spawn { shape = { box = { 400, 1, 400 } }, position = { 0, -0.5, 0 }, static = true, restitution = 1, friction = 0.3 }
	local boxes = {}
	for nth = 1, 20 do
		local rotation = { yaw = nth, pitch = nth * 0.7, roll = nth * 1.3 }
		boxes[nth] = kit.crate { shape = { box = { 1, 0.3, 0.5 } }, position = { 15 * nth - 150, 2, 0 }, rotation = rotation, restitution = 1, friction = 0.3 }
	end
	for _ = 1, 400 do
		step()
		for _, box in boxes do assert(kit.energy({ box }, kit.G) < 1.01 * 10 * kit.G * 2) end
	end
end)
