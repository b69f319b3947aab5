local kit = require("kit")

local function hang(joint, load)
	local hook = sunder.spawn { shape = { sphere = 0.05 }, static = true }
	local body = kit.ball(kit.with({ position = { 0, -2, 0 } }, load))
	return sunder.joint(kit.with({ a = hook, b = body }, joint)), body
end

for _, kind in ipairs { "rod", "rope", "fixed", "hinge", "slider", "ball", "spring" } do
	local extra = kind == "spring" and { stiffness = 2000, damping = 150 } or kind == "slider" and { axis = { 1, 0, 0 } } or {}
	test("a " .. kind .. " carries the weight, and breaks under more", function()
		local snaps = kit.collect("jointBreak")
		local joint, body = hang(kit.with({ type = kind, maxForce = 300, userData = { tag = kind } }, extra))
		step(120)
		near(joint.force, 10 * kit.G, 3)
		for _ = 1, 30 do
			sunder.force(body, { 0, -400, 0 })
			step()
		end
		assert(not joint.alive and #snaps == 1 and snaps[1].force > 300 and snaps[1].userData.tag == kind)
	end)
end

test("a pendulum has the period 2π√(l/g)", function()
	local _, bob = hang({ type = "rod" }, { position = { 2 * math.sin(0.3), -2 * math.cos(0.3), 0 } })
	step(math.round(60 * math.pi * math.sqrt(2 / kit.G)))
	near(bob.position.x, -2 * math.sin(0.3), 0.02)
end)

test("a rope goes slack where a rod pushes", function()
	kit.weightless()
	local _, slack = hang({ type = "rope" }, { velocity = { 0, 1, 0 } })
	local _, held = hang({ type = "rod" }, { position = { 0, 2, 0 }, velocity = { 0, -1, 0 } })
	step(60)
	near(slack.position.y, -1, 0.01)
	near(held.position.y, 2, 0.01)
end)

test("a spring stretches by mg/k", function()
	local _, bob = hang { type = "spring", stiffness = 500, damping = 100 }
	step(240)
	near(bob.position.y, -2 - 10 * kit.G / 500, 0.02)
end)

test("a fixed joint holds a turned body as it is, and breaks at its torque", function()
	local joint, body = hang({ type = "fixed", maxTorque = 250 }, { position = { 2, 0, 0 }, rotation = { yaw = 1, roll = 0.5 } })
	step(60)
	near(body.position, { 2, 0, 0 }, 0.02)
	near(joint.torque, 10 * kit.G * 2, 6)
	for _ = 1, 30 do
		sunder.torque(body, { 0, 0, 150 })
		step()
	end
	near(joint.torque, 10 * kit.G * 2 - 150, 6)
	for _ = 1, 30 do
		sunder.force(body, { 0, -100, 0 })
		step()
	end
	assert(not joint.alive)
end)

test("a hinge, a ball joint and a slider stop at their limits", function()
	local bar = { box = { 3.8, 0.2, 0.2 } }
	local _, arm = hang({ type = "hinge", axis = { 0, 0, 1 }, limits = { -0.5, 0.5 } }, { shape = bar, position = { 2, 0, 0 } })
	local _, cone = hang({ type = "ball", axis = { -1, 0, 0 }, swing = 0.4 }, { shape = bar, position = { -2, 0, 0 } })
	local _, lift = hang { type = "slider", limits = { -1, 0 } }
	step(240)
	near(arm.position.y, -2 * math.sin(0.5), 0.05)
	near(cone.position.y, -2 * math.sin(0.4), 0.05)
	near(lift.position.y, -3, 0.02)
end)

test("motors turn, slide and winch at their speed", function()
	local _, wheel = hang { type = "hinge", motor = { speed = 3 } }
	local _, lift = hang({ type = "slider", motor = { speed = 0.1 } }, { position = { 3, 0, 0 } })
	local rope, load = hang({ type = "rope", motor = { speed = 0.5, target = 4.5 } }, { position = { 0, -5, 0 } })
	step(120)
	near(wheel.spin.y, 3, 0.05)
	near(lift.position.y, 0.2, 0.06)
	near(rope.length, 4.5, 1e-4)
	near(load.position.y, -4.5, 0.02)
end)

test("a motor exerts no more than its maxForce, and a servo holds its target", function()
	kit.weightless()
	local _, slow = hang { type = "slider", axis = { 1, 0, 0 }, motor = { speed = 50, maxForce = 20 } }
	local _, arm = hang({ type = "hinge", axis = { 0, 0, 1 }, anchorB = { 0, 4, 0 }, motor = { target = 1 } }, { position = { 0, 4, 0 } })
	step(60)
	near(slow.velocity.x, 2, 0.1)
	near(sunder.rotate(arm.rotation, { 1, 0, 0 }), { math.cos(1), math.sin(1), 0 }, 0.02)
end)

test("when a jointed body breaks, the piece with the anchor keeps the joint", function()
	local hook = sunder.spawn { shape = { sphere = 0.05 }, position = { 0.4, 3, 0.4 }, static = true }
	local crate = kit.crate { pieces = 5, burst = 0 }
	local rope = sunder.joint { type = "rope", a = hook, b = crate, anchorB = { 0.4, 0.5, 0.4 } }
	step(2)
	sunder.breakNow(crate)
	local holder = rope.b
	step(120)
	assert(rope.alive and holder.alive and holder.position.y > -1)
	for _, piece in ipairs(sunder.bodies()) do assert(piece == hook or piece == holder or piece.position.y < -10) end
end)

test("a joint follows its part through a sever", function()
	local body, parts = kit.row { 100, 100, 100, 100 }
	local joint = sunder.joint { type = "rope", a = parts[1], b = kit.ball { position = { 0, 4, 0 } } }
	sunder.damage(parts[2], 100)
	step(5)
	assert(joint.alive and parts[1].body ~= body and #body.joints == 0 and #parts[1].body.joints == 1)
end)

test("a wheel comes off whole when one force passes its strength", function()
	local snaps, breaks = kit.collect("jointBreak"), kit.collect("break")
	local axle, wheel = hang({ type = "hinge" }, { strength = 500 })
	step(30)
	assert(axle.alive)
	sunder.force(wheel, { 0, -900, 0 })
	step(2)
	assert(not axle.alive and wheel.alive and #snaps == 1 and breaks[1].target == wheel)
end)

test("a slider holds whichever end moves, and its offset is that of b from a", function()
	local rail = sunder.spawn { shape = { sphere = 0.1 }, position = { -3, 0, 0 }, static = true }
	local ram = kit.crate { shape = { box = { 2.8, 0.8, 0.8 } }, mass = 12000, velocity = { 5, 0, 0 } }
	sunder.joint { type = "slider", a = ram, b = rail, axis = { 1, 0, 0 }, anchorA = { -1.4, 0, 0 }, limits = { -4, 0 } }
	step(20)
	sunder.impulse(ram, { 0, 100, 100 }, ram.position + vector.create(1, 0, 0))
	step(29)
	near(ram.position, { 4, 0, 0 }, 0.1)
	near(ram.spin, { 0, 0, 0 }, 0.05)
end)

test("a joint reports its load while its bodies sleep", function()
	local joint = hang { type = "rod" }
	step(300)
	near(joint.force, 10 * kit.G, 1)
end)

test("a weak motor brings a heavy gate to its target without overshooting", function()
	local post = kit.crate { shape = { box = { 0.1, 0.1, 0.1 } }, static = true }
	local gate = kit.crate { shape = { box = { 3, 2, 0.1 } }, position = { 1.5, 0, 0 }, mass = 200 }
	local hinge, most = sunder.joint { type = "hinge", a = post, b = gate, axis = { 0, 1, 0 }, motor = { target = 1.5, maxForce = 500 } }, 0
	for _ = 1, 300 do
		step()
		most = math.max(most, hinge.angle)
	end
	near(hinge.angle, 1.5, 0.005)
	assert(most < 1.52, most)
end)

test("a winch pulls at a millimetre a second", function()
	local hook, load = kit.ball { position = { 0, 5, 0 }, static = true }, kit.crate()
	sunder.joint { type = "rope", a = hook, b = load, motor = { speed = -0.001, maxForce = 1e3 } }
	step(1200)
	near(load.position.y, 0.02, 0.002)
end)

test("light bodies with unbreakable joints do not throw off the load that crushes them", function()
	sunder.spawn { shape = { box = { 600, 1, 600 } }, position = { 0, -0.5, 0 }, static = true, invulnerable = true, restitution = 0 }
	local slabs = {}
	for scene = 1, 40 do
		local x, last = 12 * scene - 240, nil
		for nth = 0, 7 do
			local at = vector.create(x, 0.3 * nth, 0)
			local link = sunder.spawn {
				shape = { box = { 0.1, 0.28, 0.1 } }, position = at + vector.create(0.002 * nth * nth, 0.15, 0), mass = 1, invulnerable = true,
				restitution = 0,
			}
			if last then sunder.joint { type = scene % 3 == 0 and "ball" or "hinge", a = last, b = link, anchorA = at, axis = { 0, 0, 1 } } end
			last = link
		end
		sunder.after(scene % 2 * 2 + 0.1 * math.random(), function()
			table.insert(slabs, sunder.spawn {
				shape = { box = { 6, 0.5, 6 } }, position = { x + math.random(), 2.8 + 3 * math.random(), math.random() },
				mass = 10 ^ (3.3 + 2.2 * math.random()), invulnerable = true, restitution = 0, lockRotation = true,
			})
		end)
	end
	for _ = 1, 260 do
		step()
		-- A slab lands at 7 to 10 m/s and can neither bounce nor tip. This speed would lift it by a centimetre.
		for _, slab in ipairs(slabs) do assert(slab.velocity.y < math.sqrt(2 * 9.81 * 0.01), slab.velocity.y) end
	end
	for _, slab in ipairs(slabs) do assert(slab.position.y < 1) end
end)

for _, kind in { "slider", "hinge" } do
	test("a " .. kind .. " goes to its target no faster than its speed, and then sleeps", function()
		local joint, body = hang({ type = kind, axis = { 0, 1, 0 }, motor = { target = 2, speed = 0.5 } })
		step(120)
		near(joint.offset or joint.angle, 1, 0.02)
		step(300)
		near(joint.offset or joint.angle, 2, 0.002)
		assert(body.velocity == vector.zero and body.spin == vector.zero, "it is awake")
	end)
end
