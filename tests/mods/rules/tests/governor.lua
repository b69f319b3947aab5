local kit = require("kit")

local function budget(keys)
	for key, value in pairs(keys) do sunder.set("world", key, value) end
end

local function count(wanted)
	local found = 0
	for _, body in ipairs(sunder.bodies()) do
		if wanted(body) then found += 1 end
	end
	return found
end

local function isRubble(body) return body.rubble end

-- A free cube of 0.5 m and 100 kg that was cut from another, and so is the governor's.
local function wreck(x, y, more)
	local cube = { box = { 0.5, 0.5, 0.5 } }
	local whole = sunder.spawn(kit.with({
		position = { x, y, 0 }, severKick = 0, restitution = 0,
		parts = { { shape = cube, mass = 100 }, { shape = cube, mass = 100, position = { 0, 0, 0.5 }, priority = 1 } },
	}, more))
	local piece = sunder.cut(whole.bonds[1])[1]
	sunder.despawn(whole)
	return piece
end

-- A stack of three on a table, laid down as rubble.
local function stack(more)
	budget { awakeBudget = 1 }
	kit.floor()
	local bench = kit.crate(kit.with({ position = { 0, 0.5, 0 }, static = true }, more))
	local pieces = { wreck(0, 1.25), wreck(0, 1.75), wreck(0, 2.25) }
	step(90)
	assert(count(isRubble) == 3, "it did not settle")
	return pieces, bench
end

-- A floor of 24 by 24 tiles, each of which comes off as it lands.
local function dropFloor(more)
	kit.floor()
	local parts = {}
	for i = 0, 24 * 24 - 1 do
		parts[i + 1] = { shape = { box = { 1, 0.2, 1 } }, mass = 100, strength = 1e3, position = { i % 24, 0, i // 24 } }
	end
	return sunder.spawn(kit.with({ parts = parts, position = { -12, 1, -12 }, restitution = 0 }, more))
end

test("within its budgets the governor does nothing", function()
	kit.floor()
	local pieces = sunder.breakNow(kit.crate { position = { 0, 1, 0 }, pieces = 30 })
	step(300)
	assert(#pieces == 30 and #sunder.bodies() == 31 and count(isRubble) == 0)
	assert(sunder.workload().pressure < 1 and sunder.get("world", "governor") == true)
end)

test("the workload counts what is awake, what touches and what is born", function()
	kit.floor()
	for i = 1, 4 do kit.crate { position = { 2 * i, 0.5, 0 } } end
	kit.crate { position = { 0, 20, 0 }, health = 1, pieces = 5 }
	budget { awakeBudget = 10 }
	step(2)
	local work = sunder.workload()
	assert(work.bodies == 6 and work.awake == 5 and work.contacts == 4 and work.births == 0 and work.pressure == 0.5)
	sunder.blast { position = { 0, 21, 0 }, radius = 3, damage = 100 }
	step()
	assert(sunder.workload().births == 5)
end)

test("rubble lies where it came to rest, and costs no contacts", function()
	local pieces = stack()
	for i, piece in ipairs(pieces) do
		near(piece.position, { 0, 0.75 + i / 2, 0 }, 0.02)
		assert(not piece.static and piece.velocity == vector.zero)
	end
	local work = sunder.workload()
	assert(work.rubble == 3 and work.awake == 0 and work.contacts == 0)
end)

for name, remove in pairs {
	despawned = sunder.despawn,
	moved = function(bench) bench.position = { 9, 0.5, 0 } end,
} do
	test("rubble falls when what it lies on is " .. name, function()
		local pieces, bench = stack()
		budget { awakeBudget = 1000 }
		remove(bench)
		step(120)
		for _, piece in ipairs(pieces) do assert(piece.position.y < 1.3, "it hangs in the air") end
	end)
end

test("rubble falls when its own part of a structure goes, and not when another does", function()
	budget { awakeBudget = 1 }
	local shelf = sunder.spawn { parts = { kit.cube(0, 0, { anchored = true }), kit.cube(1, 0), kit.cube(-1, 0) } }
	local left, right = wreck(-1, 0.75), wreck(1, 0.75)
	step(60)
	assert(left.rubble and right.rubble)
	sunder.despawn(shelf.parts[2])
	step(30)
	assert(left.rubble)
	near(right.velocity.y, -kit.G / 2, 0.2)
end)

test("rubble takes an impulse as a free body does", function()
	local top = stack()[3]
	sunder.impulse(top, { 0, 500, 0 })
	assert(not top.rubble)
	step(30)
	near(top.velocity.y, 5 - kit.G / 2, 0.05)
end)

test("a blast, a force, a joint or a new gravity frees rubble", function()
	local top = stack()[3]
	for name, act in pairs {
		blast = function() sunder.blast { position = top.position + vector.create(0, 1, 0), radius = 1.2, force = 1e3 } end,
		force = function() sunder.force(top, { 0, 1, 0 }) end,
		gravity = function() sunder.set(top, "gravity", { 0, -5, 0 }) end,
	} do
		act()
		step()
		assert(not top.rubble, name)
		budget { contactBudget = 1 }
		step(60)
		assert(top.rubble or top.velocity == vector.zero, name)
		if not top.rubble then break end
	end
	local hook = kit.ball { position = { 0, 5, 0 }, static = true }
	sunder.joint { type = "spring", a = hook, b = top, length = 1, stiffness = 1e4 }
	step(20)
	assert(not top.rubble and top.position.y > 2.6)
end)

test("a ball knocks rubble loose, and momentum is kept", function()
	local top = stack()[3]
	local ball = kit.ball { shape = { sphere = 0.1 }, position = { -1, 2.25, 0 }, velocity = { 20, 0, 0 }, mass = 100, friction = 0 }
	step(3)
	assert(not top.rubble)
	near(ball.velocity.x, 10, 1)
	near(kit.momentum().x, 2000, 100)
end)

test("a slow push moves rubble aside", function()
	budget { awakeBudget = 1 }
	kit.floor()
	local piece, blade = wreck(0, 0.25), kit.crate { position = { -1.2, 0.5, 0 }, mass = 5000, friction = 0 }
	step(60)
	assert(piece.rubble)
	for _ = 1, 300 do
		blade.velocity = { 0.3, 0, 0 }
		step()
	end
	assert(piece.position.x > 0.7, "it stood like a wall")
end)

test("what was spawned, is jointed or is exempt never becomes rubble", function()
	budget { awakeBudget = 1 }
	kit.floor()
	kit.crate { position = { 5, 0.5, 0 } }
	wreck(-5, 0.25, { governor = false })
	sunder.joint { type = "rope", a = wreck(0, 0.25), b = wreck(1, 0.25) }
	local plain = wreck(10, 0.25)
	step(90)
	assert(count(isRubble) == 1 and plain.rubble)
end)

test("a structure lands in clumps, and no matter is lost", function()
	budget { birthBudget = 10, clumpParts = 6, dustSize = 0 }
	dropFloor()
	step(120)
	local free = count(function(body) return not body.static end)
	assert(free > 10 and free < 150, free)
	near(kit.sum(sunder.bodies(), "mass") - sunder.bodies()[1].mass, 57600, 1)
	for _, body in ipairs(sunder.bodies()) do assert(body.static or body.center.y > 0.05, "it fell through") end
end)

test("with the governor off, the same structure lands in single parts", function()
	budget { birthBudget = 10, governor = false }
	dropFloor()
	step(30)
	assert(#sunder.bodies() == 577 and sunder.get("world", "governor") == false)
end)

test("over budget a hit leaves particles for small pieces, but a script gets what it asks for", function()
	kit.weightless()
	budget { awakeBudget = 1, dustSize = 0.1 }
	local function target(x, size) return kit.crate { shape = { box = { size, size, size } }, position = { x, 0, 0 }, health = 1, pieces = 8 } end
	local small, large, asked = target(0, 0.15), target(10, 1), target(20, 0.15)
	-- Only a small share of all pieces may be lost, so there must be heavy ones.
	sunder.breakNow(kit.crate { position = { 30, 0, 0 }, mass = 1e6 })
	step()
	local breaks = kit.collect("break")
	for _, body in ipairs { small, large } do sunder.blast { position = body.position, radius = 1, damage = 9 } end
	step()
	assert(#breaks[1].pieces == 0 and #breaks[2].pieces == 2)
	assert(#sunder.breakNow(asked) == 8)
end)

test("far over budget the smallest debris goes, but none that a script has pushed or joined", function()
	kit.weightless()
	budget { awakeBudget = 50 }
	local pieces = sunder.breakNow(kit.crate { pieces = 400, burst = 10 })
	table.sort(pieces, function(a, b) return a.volume < b.volume end)
	sunder.impulse(pieces[1], { 0, 1e-3, 0 })
	sunder.joint { type = "rope", a = pieces[2], b = pieces[400] }
	step(3)
	assert(pieces[1].alive and pieces[2].alive and not pieces[3].alive and pieces[399].alive)
end)

test("however far over budget, no more than 0.5% of the pieces' mass becomes particles", function()
	kit.weightless()
	budget { awakeBudget = 10, dustSize = 10 }
	for x = 1, 12 do sunder.breakNow(kit.crate { pieces = 40, burst = 2, health = 10, position = { 4 * x, 0, 0 } }) end
	local mass = kit.sum(sunder.bodies(), "mass")
	for x = 1, 12 do
		sunder.blast { position = { 4 * x, 0, 0 }, radius = 3, damage = 100 }
		step(5)
	end
	local left = kit.sum(sunder.bodies(), "mass") / mass
	assert(left >= 0.995 and left < 1, left)
end)

test("bodies that are put inside each other are thinned out before they collide, the named ones last", function()
	kit.weightless()
	local rods = {}
	for i = 1, 2000 do
		rods[i] = kit.crate { shape = { box = { 60, 0.01, 0.01 } }, position = { 100 * i, 0, 0 }, name = i == 2000 and "last" or nil }
	end
	for i, rod in ipairs(rods) do kit.cross(rod, i) end
	step()
	assert(rods[2000].alive and sunder.workload().awake < 500)
end)

test("a piece that could tip is not laid down on a ledge", function()
	budget { awakeBudget = 1 }
	kit.floor()
	kit.crate { position = { 0, 0.5, 0 }, static = true }
	local piece = wreck(0.65, 1.25)
	step(120)
	assert(piece.position.y < 0.4, "it hangs over the edge")
end)

test("over budget a part breaks into fewer pieces, which still weigh what it did", function()
	kit.floor()
	budget { awakeBudget = 1 }
	for nth = 1, 3 do kit.crate { position = { 5 * nth, 50, 0 } } end
	local crate = kit.crate { position = { 0, 1, 0 }, velocity = { 0, -10, 0 }, pieces = 12, toughness = 10, maxGenerations = 1 }
	local before, masses = crate.mass, {}
	sunder.on("break", function(e)
		for nth, piece in ipairs(e.pieces) do masses[nth] = piece.mass end
	end)
	step(10)
	assert(#masses == 2, #masses)
	near(masses[1] + masses[2], before, 1e-3 * before)
end)

test("rubble does not pile up into a spire", function()
	kit.floor()
	budget { awakeBudget = 1, settleSpeed = 10 }
	local top
	for nth = 1, 8 do
		top = wreck(0, nth / 2 - 0.25)
		step(10)
	end
	-- Nothing lies beside the stack, so only its foot may become rubble, which nothing could topple.
	assert(count(isRubble) > 0 and not top.rubble)
end)
