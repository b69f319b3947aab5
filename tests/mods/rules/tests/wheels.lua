local kit, machines = require("kit"), require("machines")
local V, block = vector.create, machines.block

local function road() return block({ 40, 1, 900 }, { 0, -0.5, 0 }) end

local function roughest(body, ticks)
	local most = 0
	for _ = 1, ticks do
		step()
		most = math.max(most, math.abs(body.velocity.y))
	end
	return most
end

test("a wheel rolls over seams at 50 m/s", function()
	block({ 8, 1, 100 }, { 0, -0.5, -49 })
	for z = 0, 79 do block({ 8, 1, 1 }, { 0, -0.5, -99.5 - z }) end
	local van = machines.van(50, V(0, 0, -2))
	step(110)
	assert(roughest(van, 90) < 0.1)
	near(van.velocity.z, -50, 0.5)
end)

-- A rigid wheel that is turned aside by an edge takes m·v·sinθ·cosθ, and that is all that it can pass on.
for _, case in { { 50, 0.03 }, { 30, 0.06 }, { 12, 0.1 }, { 3, 0.1 } } do
	local speed, height = case[1], case[2]
	test(`a stone of {height} m at {speed} m/s does not throw the van`, function()
		road()
		for nth = 0, 2 do block({ 0.4, height, 0.15 }, { 0.85, height / 2, -(1.5 + 0.51 * nth) * speed - 6 }) end
		local van = machines.van(speed)
		step(80)
		local cosine = 1 - height / 0.4
		local thrown = 30 * speed * cosine * math.sqrt(1 - cosine ^ 2) / 1800
		assert(roughest(van, 150) < 2 * thrown + math.sqrt(2 * kit.G * height) / 4)
		assert(van.velocity.z < -0.6 * speed)
	end)
end

test("a ramp is still a ramp at speed", function()
	road()
	block({ 6, 0.2, 8 }, { 0, 0.4, -40 }, { rotation = { pitch = 0.15 } })
	local van = machines.van(25)
	local rise = roughest(van, 130)
	assert(rise > 0.7 * 25 * math.sin(0.15) and rise < 2 * 25 * math.sin(0.15), rise)
end)

test("a braked van stays on a side slope, and sleeps", function()
	road()
	sunder.set("world", "gravity", V(math.sin(0.35), -math.cos(0.35), 0) * kit.G)
	local van, wheels = machines.van()
	for _, wheel in wheels do wheel.motor = { speed = 0, maxForce = 3000 } end
	step(240)
	local parked = van.position
	step(600)
	near(van.position, parked, 1e-4)
	near(parked.x, 0, 0.03)
	assert(sunder.workload().awake == 0)
end)

test("a van that is dropped lands on its wheels", function()
	road()
	local van, wheels = machines.van(0, V(0, 3, 0))
	step(400)
	near(wheels[1].offset, 1800 * kit.G / 4 / 5e4, 0.003)
	near(sunder.rotate(van.rotation, { 0, 1, 0 }).y, 1, 1e-3)
end)

test("a positive steer turns to the left, and a negative speed drives toward -Z", function()
	road()
	local van, wheels = machines.van()
	wheels[1].steer, wheels[2].steer = 0.2, 0.2
	wheels[3].motor = { speed = -8, maxForce = 900 }
	step(180)
	assert(van.position.z < -2 and van.position.x < -0.3 and van.spin.y > 0)
end)

test("the foremost part takes a crash first, and is shortened", function()
	kit.weightless()
	block({ 20, 8, 2 }, { 0, 0, -5 })
	local function part(name, size, position, mass)
		return { name = name, shape = { box = size }, position = position, mass = mass, material = "steel", model = "energy" }
	end
	local car = sunder.spawn { bonds = "faces", velocity = { 0, 0, -9 }, parts = {
		part("cabin", { 1.7, 0.6, 3 }, { 0, 0, 0 }, 1100), part("bumper", { 1.7, 0.14, 0.5 }, { 0, -0.23, -1.75 }, 25),
		part("nose", { 1.7, 0.46, 0.38 }, { 0, 0.07, -1.69 }, 70),
	} }
	step(40)
	assert(car.parts[2].level > 0 and car.bounds.min.z > -1.95)
end)

local function gate(joints)
	local parts = {}
	for y = 0, 2 do
		table.insert(parts, { name = `post{y}`, shape = { box = { 0.2, 0.5, 0.2 } }, position = { 0, y / 2, 0 }, anchored = y == 0 })
		table.insert(parts, { name = `leaf{y}`, shape = { box = { 1, 0.5, 0.2 } }, position = { 0.6, y / 2, 0 } })
	end
	return sunder.spawn {
		name = "gate", parts = parts, bonds = "faces", joints = joints, position = { 5, 1, 0 }, rotation = { yaw = math.pi / 2 },
	}
end

test("a joint of a body frees a leaf all along its post, in the body's frame", function()
	local spawned, severed = kit.collect("spawn"), kit.collect("sever")
	local post = gate { { type = "hinge", a = "post1", b = "leaf1", limits = { 0, 1 }, motor = { speed = 2 } } }
	local hinge = post.joints[1]
	assert(post.static and #post.parts == 3 and #hinge.b.parts == 3 and sunder.find("gate") == post)
	step(60)
	near(hinge.angle, 1, 0.01)
	near(hinge.b.center, V(5 - 0.5 * math.sin(1), 1.5, -0.1 - 0.5 * math.cos(1)), 0.01)
	assert(#spawned == 2 and #severed == 0)
end)

test("a joint that cannot be made refuses the body whole", function()
	for joint, why in {
		[{ type = "hinge", a = "post1", b = "leef1" }] = "did you mean `leaf1`",
		[{ type = "hinge", a = "leaf0", b = "post2" }] = "other bonds hold them together",
		[{ type = "wheel", a = "post1", b = "leaf1" }] = "along the Y",
	} do
		local isMade, problem = pcall(gate, { joint })
		assert(not isMade and string.find(tostring(problem), why, 1, true), tostring(problem))
	end
	assert(#sunder.bodies() == 0)
end)

test("what is joined to a van after it has been moved stays where it is", function()
	road()
	local van = machines.van(0)
	step(60)
	van.position += V(0, 0, 40)
	local box = kit.crate { position = van.position + V(0, 3, 0) }
	sunder.joint { type = "fixed", a = van, b = box }
	step(2)
	near(box.position, van.position + V(0, 3, 0), 0.01)
end)

test("a van that is given a velocity rolls at it, tyres and all", function()
	road()
	local van = machines.van(30)
	step(60)
	for _, speed in { 0, -12 } do
		van.rotation, van.velocity = { yaw = speed == 0 and math.pi or 0 }, V(0, 0, speed)
		step(30)
		near(van.velocity.z, speed, 0.1)
	end
end)

test("a velocity that is assigned in every tick does not wind up the tyres of a van that cannot move", function()
	road()
	local van, wall = machines.van(0), block({ 20, 6, 1 }, { 0, 3, -4 })
	for _ = 1, 200 do
		van.velocity = V(0, 0, -3)
		step()
	end
	sunder.despawn(wall)
	van.velocity = vector.zero
	step(30)
	near(van.velocity.z, 0, 0.1)
end)
