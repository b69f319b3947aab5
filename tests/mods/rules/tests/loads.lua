local G, CONCRETE = 9.81, 2400

local function block(x, y, z, anchored)
	return { shape = { box = { 0.5, 0.5, 0.5 } }, position = { x / 2, y / 2, z / 2 }, anchored = anchored }
end

local function spawn(parts, fields)
	local def = { parts = parts, material = "concrete", loadBearing = true }
	for key, value in fields or {} do
		def[key] = value
	end
	return sunder.spawn(def)
end

--- Blocks 1 to `count` along X, after an anchored block 0 unless it is `free`.
local function row(count, free)
	local parts = { not free and block(0, 0, 0, true) or nil }
	for x = 1, count do
		table.insert(parts, block(x, 0, 0))
	end
	return parts
end

local function ground(top)
	return sunder.spawn { shape = { box = { 200, 2, 200 } }, position = { 0, top - 1, 0 }, static = true, material = "granite" }
end

local function breaks()
	local all = {}
	sunder.on("bondBreak", function(e) table.insert(all, e) end)
	return all
end

local function weightless() sunder.set("world", "gravity", { 0, 0, 0 }) end

local function about(actual, expected, share) near(actual, expected, math.abs(expected) * (share or 0.02)) end

--- The stress that a moment makes in a 0.5 m square.
local function bending(moment) return moment / (0.5 ^ 3 / 6) end

test("loads: a body that does not say so bears none", function()
	local beam = spawn(row(30), { loadBearing = false })
	step(30)
	assert(#beam.parts == 31 and not beam.loadBearing and beam.loadState == nil and beam.bonds[1].tension == 0)
end)

test("loads: a break tells its mode, its stress, its limit and its cause", function()
	local all, spawned = breaks(), nil
	sunder.on("spawn", function(e) spawned = e.id end)
	local beam = spawn(row(12))
	assert(beam.loadState == "working")
	step(10)
	assert(#all == 1 and all[1].mode == "tension" and all[1].body == beam and all[1].cause == spawned)
	about(all[1].stress, 3 * CONCRETE * G * 6 ^ 2 / 0.5)
	about(all[1].limit, 4e6)
	near(all[1].point, { 0.25, 0, 0 }, 1e-3)
	assert(beam.loadState == "solved")
end)

test("loads: mortar is weaker than what it joins, on a body or on one part", function()
	local all = breaks()
	local plain, laid = spawn(row(4)), spawn(row(4), { bondMaterial = "mortar", position = { 0, 0, 5 } })
	local parts = row(8)
	parts[5].bondMaterial = "mortar"
	local patched = spawn(parts, { position = { 0, 0, 10 } })
	step(10)
	assert(#plain.parts == 5 and #laid.parts == 1 and #patched.parts == 4 and #all == 2)
	about(all[1].limit, 0.4e6)
end)

test("loads: a resting weight counts until it is taken away", function()
	local beam = spawn(row(4))
	local own = 3 * CONCRETE * G * 2 ^ 2 / 0.5
	local crate = sunder.spawn { shape = { box = { 0.4, 0.4, 0.4 } }, position = { 2, 0.45, 0 }, mass = 1000 }
	step(200)
	about(beam.bonds[1].tension, own + bending(1000 * G * 1.75))
	sunder.despawn(crate)
	step(60)
	about(beam.bonds[1].tension, own, 0.001)
end)

test("loads: a weight that a beam bears at rest breaks it when dropped", function()
	local beams, all, last = {}, breaks(), nil
	sunder.on("spawn", function(e) last = e.id end)
	for z, height in { 0, 3 } do
		beams[z] = spawn(row(4), { position = { 0, 0, 5 * z } })
		sunder.spawn { shape = { box = { 0.4, 0.4, 0.4 } }, position = { 2, 0.45 + height, 5 * z }, mass = 1000 }
	end
	step(120)
	assert(#beams[1].parts == 5 and #beams[2].parts < 5 and all[1].cause >= last)
end)

test("loads: a weight on a joint counts, whichever end the structure is", function()
	local beams = {}
	for z, kind in { "rope", "rod", "fixed", "slider", "ball", "fixed" } do
		local beam = spawn(row(4), { position = { 0, 0, 5 * z } })
		local rigid = kind == "fixed" or kind == "slider"
		local weight = sunder.spawn { shape = { box = { 0.4, 0.4, 0.4 } }, position = { rigid and 3 or 2, -1, 5 * z }, mass = 500 }
		local a, b = beam.parts[5], weight
		if z == 6 then a, b = b, a end
		sunder.joint { type = kind, a = a, b = b, axis = { 0, 0, 1 } }
		beams[beam] = rigid and 2.75 or 1.75
	end
	step(200)
	for beam, arm in beams do
		about(beam.bonds[1].tension, 3 * CONCRETE * G * 2 ^ 2 / 0.5 + bending(500 * G * arm))
	end
end)

test("loads: thrust squeezes a free body by what it has to push", function()
	weightless()
	local ship = spawn(row(10, true))
	sunder.on("tick", function() sunder.force(ship, { 1e4, 0, 0 }, ship.parts[1].position) end)
	step(60)
	about(ship.bonds[1].compression, 0.9e4 / 0.25)
	about(ship.bonds[9].compression, 0.1e4 / 0.25)
end)

test("loads: a body in free fall carries nothing", function()
	local beam = spawn(row(40, true))
	step(30)
	assert(beam.load == 0 and #beam.parts == 40)
end)

test("loads: a long beam that lies on the ground is carried all along", function()
	ground(-0.25)
	local beam = spawn(row(60, true))
	step(200)
	assert(#beam.parts == 60 and beam.load < 0.02, tostring(beam.load))
end)

test("loads: a hull that is held at its ends breaks its back", function()
	local all = breaks()
	spawn(row(30, true))
	for _, x in { 0.5, 15 } do
		sunder.spawn { shape = { box = { 0.5, 1, 2 } }, position = { x, -0.75, 0 }, static = true }
	end
	step(30)
	assert(all[1].mode == "backBreak", all[1].mode)
	near(all[1].point.x, 7.75, 0.6)
end)

test("loads: a blast knocks a wall over, and is the cause", function()
	local parts, all, blast = {}, breaks(), nil
	for x = 1, 6 do
		for y = 0, 6 do
			table.insert(parts, block(x, y, 0, y == 0))
		end
	end
	local wall = spawn(parts, { bondMaterial = "mortar" })
	step(10)
	assert(#all == 0)
	sunder.on("blast", function(e) blast = e.id end)
	sunder.blast { position = { 1.75, 2, 3 }, tnt = 20 }
	step(60)
	assert(#wall.parts < 42 and all[1].cause == blast)
end)

test("loads: a column is crushed at its foot", function()
	local parts, all, broken = { block(0, 0, 0, true), block(0, 1, 0), block(0, 2, 0), block(0, 3, 0) }, breaks(), 0
	parts[4].mass = 1.1e6
	sunder.on("break", function() broken += 1 end)
	spawn(parts)
	step(3)
	assert(all[1].mode == "crushing" and broken == 1)
	about(all[1].stress, 1.1e6 * G / 0.25)
end)

test("loads: a short stub is sheared", function()
	local stub = { shape = { box = { 0.05, 0.5, 0.5 } }, position = { 0.275, 0, 0 }, mass = 1.2e5 }
	local all = breaks()
	spawn({ block(0, 0, 0, true), stub })
	step(3)
	assert(all[1].mode == "shear")
	about(all[1].stress, 1.5 * 1.2e5 * G / 0.25)
end)

test("loads: steel yields and holds below its strength, and parts above it", function()
	local all, bars = breaks(), {}
	for z, stress in { 200e6, 350e6, 450e6 } do
		local weight = block(0, -2, 0)
		weight.mass = stress * 0.25 / G
		bars[z] = spawn({ block(0, 0, 0, true), block(0, -1, 0), weight }, { material = "steel", position = { 0, 0, 5 * z } })
	end
	step(2)
	assert(#all == 0 and bars[3].bonds[1].yielded)
	step(60)
	assert(not bars[1].bonds[1].yielded and bars[2].bonds[1].yielded and #bars[2].parts == 3)
	assert(bars[2].loadState == "solved" and #all == 1 and all[1].body == bars[3])
end)

test("loads: yielding moves load from the ends of a beam to its middle", function()
	-- Elastically the ends would be at 450 MPa, past steel's 430, and the middle at 225.
	local parts = row(20)
	table.insert(parts, block(21, 0, 0, true))
	local gravity = 450e6 * (0.5 ^ 3 / 6) * 12 / (7850 * 0.25 * 10 ^ 2)
	local beam = spawn(parts, { material = "steel", gravity = { 0, -gravity, 0 } })
	step(120)
	local ends, middle = beam.bonds[1].tension, beam.bonds[11].tension
	assert(#beam.parts == 22 and beam.bonds[1].yielded and ends < 430e6 and middle > 245e6)
	about(ends + middle, 675e6)
end)

test("loads: a slender part snaps where it is bent most, and keeps its mass", function()
	local all = breaks()
	local plank = sunder.spawn { shape = { box = { 12, 0.2, 0.4 } }, material = "concrete", loadBearing = true }
	local mass = plank.mass
	for _, x in { -5.9, 5.9 } do
		sunder.spawn { shape = { box = { 0.2, 1, 2 } }, position = { x, -0.6, 0 }, static = true }
	end
	local pieces
	sunder.on("sever", function(e) pieces = pieces or e.pieces end)
	step(10)
	near(all[1].point.x, 0, 0.01)
	about(plank.mass + pieces[1].mass, mass, 1e-4)
	about(plank.parts[1].size.x, 6, 1e-4)
end)

test("loads: a round bar has a round section", function()
	local bar = { shape = { cylinder = { radius = 0.05, height = 2 } }, position = { 1.25, 0, 0 }, rotation = { roll = math.pi / 2 } }
	local body = spawn({ block(0, 0, 0, true), bar }, { material = "steel" })
	step(3)
	about(body.bonds[1].tension, 2 * 7850 * G * 2 ^ 2 / 0.05)
end)

test("loads: spheres that meet at a point carry load", function()
	local parts = {}
	for y = 0, 2 do
		table.insert(parts, { shape = { sphere = 0.5 }, position = { 0, y, 0 }, anchored = y == 0 })
	end
	local stack = spawn(parts)
	step(3)
	about(stack.bonds[1].compression * stack.bonds[1].area, 2 * stack.parts[2].mass * G)
end)

--- A closed box of six plates 0.1 m thick around a 1 m cube of air.
local function tank(fields)
	local parts = {}
	for _, side in { -0.55, 0.55 } do
		table.insert(parts, { shape = { box = { 1.2, 0.1, 1.2 } }, position = { 0, side, 0 } })
		table.insert(parts, { shape = { box = { 0.1, 1, 1.2 } }, position = { side, 0, 0 } })
		table.insert(parts, { shape = { box = { 1, 1, 0.1 } }, position = { 0, 0, side } })
	end
	fields.bonds = "faces"
	return spawn(parts, fields)
end

test("loads: pressure stretches a vessel, and then bursts it", function()
	weightless()
	local all, vessel = breaks(), tank { pressure = 1e4 }
	step(5)
	local load, mass = vessel.load, vessel.mass
	assert(load > 0 and load < 1 and #all == 0)
	near(vessel.velocity, { 0, 0, 0 }, 1e-6)
	sunder.set(vessel, "pressure", 0.98e4 / load)
	step(5)
	assert(#all == 0)
	sunder.set(vessel, "pressure", 1.5e4 / load)
	step(30)
	assert(all[1].mode == "rupture" and vessel.mass < 0.95 * mass and sunder.get(vessel, "pressure") == 0)
	assert(vector.magnitude(vessel.velocity) > 0.1)
end)

test("loads: a holed vessel loses its pressure", function()
	weightless()
	local vessel = tank { pressure = 1e4 }
	step(5)
	sunder.despawn(vessel.parts[1])
	step(5)
	assert(sunder.get(vessel, "pressure") == 0 and vessel.load == 0)
end)

test("loads: a hollow ball of voxels bursts", function()
	weightless()
	-- The wall of a sphere carries p·r / 2t, which is 4 MPa at about 2.3 MPa inside.
	local all, balls = breaks(), {}
	for z, pressure in { 0.5e6, 4e6 } do
		balls[z] = sunder.spawn {
			solid = { shape = { sphere = 2 }, hollow = 0.5, cell = 0.125 }, position = { 0, 0, 50 * z },
			material = "concrete", loadBearing = true, pressure = pressure,
		}
	end
	step(300)
	assert(balls[1].load > 0.15 and balls[1].load < 1, tostring(balls[1].load))
	assert(all[1].mode == "rupture" and all[1].body == balls[2] and sunder.get(balls[2], "pressure") == 0)
end)

test("loads: cells that were cut ahead carry load", function()
	local beams = {}
	for z, length in { 2.5, 8 } do
		beams[z] = sunder.spawn {
			shape = { box = { length, 0.5, 0.5 } }, position = { 0, 0, 5 * z }, material = "concrete", loadBearing = true,
			fracture = { cells = 30, seed = 1, anchor = { "-x" } },
		}
	end
	step(60)
	assert(#beams[1].parts == 30 and beams[1].load > 0.05, tostring(beams[1].load))
	assert(#beams[2].parts < 15)
end)

test("loads: an undermined tower of voxels falls", function()
	ground(0)
	local tower = sunder.spawn {
		solid = { shape = { box = { 4, 24, 4 } }, cell = 0.25 }, position = { 0, 12, 0 },
		material = "concrete", static = true, loadBearing = true,
	}
	step(60)
	about(tower.load, CONCRETE * G * 24 / 40e6)
	local all, top = breaks(), nil
	sunder.on("sever", function(e) top = top or e.pieces[1].mass > 5e5 and e.pieces[1] or nil end)
	for _, z in { -1.5, 0, 1.5 } do
		sunder.carve(tower, { 1.25, 3, z }, 2.25)
	end
	assert(tower.mass > 7e5)
	step(240)
	assert(#all > 0 and top and tower.mass < 2e5)
end)

test("loads: a static body with no anchor stands on its lowest parts", function()
	local post = spawn({ block(0, 0, 0), block(0, 1, 0), block(0, 2, 0) }, { static = true })
	step(3)
	assert(post.static and post.parts[1].anchored and not post.parts[2].anchored)
	about(post.parts[2].load, CONCRETE * G / 40e6)
end)

test("loads: welding, cutting and gravity change the answer", function()
	local beam = spawn(row(4))
	local function root(length, gravity) about(beam.bonds[1].tension, 3 * CONCRETE * gravity * length ^ 2 / 0.5, 1e-3) end
	step(2)
	root(2, G)
	sunder.weld(beam, { shape = { box = { 0.5, 0.5, 0.5 } }, material = "concrete", position = { 2.5, 0, 0 } })
	step(2)
	root(2.5, G)
	sunder.despawn(beam.bonds[3])
	step(2)
	root(1, G)
	sunder.set("world", "gravity", { 0, -3, 0 })
	step(2)
	root(1, 3)
end)

test("loads: what-if tells what removing a prop would do, and changes nothing", function()
	local parts = row(12)
	table.insert(parts, block(12, -1, 0, true))
	local beam = spawn(parts)
	step(3)
	local prop, load = beam.parts[14], beam.load
	local forecast = sunder.whatIf { prop }
	assert(forecast.mode == "tension" and forecast.failing[1] == beam.bonds[1] and #forecast.loose == 0)
	assert(#forecast.bonds == 12 and forecast.overloaded[1] == beam.parts[1])
	about(forecast.bonds[1].tension, 3 * CONCRETE * G * 6 ^ 2 / 0.5)
	assert(#sunder.whatIf({ beam.parts[4], beam.parts[8] }).loose == 3)
	step(10)
	assert(#beam.parts == 14 and beam.load == load)

	local all = breaks()
	sunder.despawn(prop)
	step(3)
	about(all[1].stress / all[1].limit, forecast.load, 1e-3)
end)

test("loads: what-if refuses what it cannot answer", function()
	local plain, beam = spawn(row(2), { loadBearing = false }), spawn(row(2), { position = { 0, 0, 5 } })
	for message, parts in { ["is empty"] = {}, ["bears no load"] = { plain.parts[1] }, ["not in the structure"] = { beam.parts[1], plain.parts[1] } } do
		local ok, problem = pcall(sunder.whatIf, parts)
		assert(not ok and string.find(tostring(problem), message, 1, true), tostring(problem))
	end
end)

test("loads: a small budget delays the answer, and breaks nothing early", function()
	sunder.set("world", "loadWork", 10000)
	local parts, all = {}, breaks()
	for i = 0, 511 do
		table.insert(parts, block(i % 8, i // 64, i // 8 % 8, i < 64))
	end
	local cube, ticks = spawn(parts), 0
	while cube.loadState == "working" do
		step()
		ticks += 1
	end
	assert(ticks > 20 and #all == 0)
	about(cube.load, CONCRETE * G * 3.5 / 40e6)
end)

test("loads: what-if answers while a long solve is under way, and does not disturb it", function()
	sunder.set("world", "loadWork", 100000)
	local parts = {}
	for i = 0, 511 do
		table.insert(parts, block(i % 8, i // 64, i // 8 % 8, i < 64))
	end
	local cube, asked = spawn(parts), 0
	while cube.loadState == "working" do
		step()
		about(sunder.whatIf({ cube.parts[512] }).load, CONCRETE * G * 3.5 / 40e6)
		asked += 1
	end
	assert(asked > 3 and #cube.parts == 512)
	about(cube.load, CONCRETE * G * 3.5 / 40e6)
end)

test("loads: an anchor bears what lies on it alone, and shares what also lies on its neighbour", function()
	local own = 3 * CONCRETE * G * 2 ^ 2 / 0.5
	local beams = {}
	for nth, x in { 0, 0.25 } do
		beams[nth] = spawn(row(4), { position = { 0, 0, 5 * nth } })
		sunder.spawn { shape = { box = { 0.4, 0.4, 0.4 } }, position = { x, 0.45, 5 * nth }, mass = 10000 }
	end
	step(200)
	about(beams[1].bonds[1].tension, own, 0.001)
	-- Half of the weight lies beyond the first bond, on average 0.1 m from it.
	about(beams[2].bonds[1].tension - own, bending(5000 * G * 0.1), 0.1)
end)

test("loads: structures that must wait their turn are all judged in the end", function()
	sunder.set("world", "loadWork", 10000)
	local all = breaks()
	for z = 1, 30 do
		spawn(row(12), { position = { 0, 0, z } })
	end
	step(2)
	assert(#all < 30)
	step(120)
	assert(#all == 30)
end)

test("loads: steel on rubber, and parts of almost no mass, give sound numbers", function()
	local parts = row(6)
	parts[3].material, parts[5].mass, parts[6].shape = "rubber", 1e-6, { box = { 0.5, 1e-3, 1e-3 } }
	local beam = spawn(parts, { material = "steel", bondStrength = math.huge })
	step(10)
	local moment = 0
	for i = 2, 7 do
		moment += beam.parts[i].mass * G * (beam.parts[i].position.x - 0.25)
	end
	assert(#beam.parts == 7 and beam.loadState == "solved")
	about(beam.bonds[1].tension, bending(moment))
end)

test("loads: a brick house that only rests on the ground stands", function()
	ground(0)
	local parts, all = {}, breaks()
	for i = 0, 12 * 8 * 12 - 1 do
		local x, z, y = i % 12, i // 12 % 8, i // 96
		local door = z == 0 and x >= 4 and x <= 6 and y < 6
		if (x == 0 or x == 11 or z == 0 or z == 7) and not door or y == 11 then
			table.insert(parts, { shape = { box = { 0.4, 0.25, 0.4 } }, position = { x * 0.4, y * 0.25 + 0.125, z * 0.4 } })
		end
	end
	local house = spawn(parts, { material = "brick", bondMaterial = "mortar" })
	step(200)
	assert(#all == 0 and house.load > 0.1 and house.loadState == "solved")
end)

test("loads: a beam feels the loss of a middle support, though what holds it sums to the same", function()
	local piers = { { shape = { box = { 7, 0.5, 0.5 } }, position = { 3.5, -1, 0 }, anchored = true } }
	for _, x in { 1, 7, 13 } do
		table.insert(piers, block(x, -1, 0))
	end
	local base = sunder.spawn { parts = piers, bonds = "faces" }
	local beam = spawn(row(13, true), { friction = 0 })
	step(120)
	local before = beam.load
	sunder.despawn(base.parts[3])
	step(120)
	assert(beam.load > 2 * before)
end)

test("loads: a leg does not stop a large body that falls on it", function()
	ground(0)
	-- 1,200 t at 6 m/s, against the 10 MN that the leg can bear.
	local parts, all = { block(0, 0, 0), block(0, 1, 0) }, breaks()
	for i = 0, 124 do
		local part = block(i % 5 - 2, 2 + i // 25, i // 5 % 5 - 2)
		part.mass = 1e4
		table.insert(parts, part)
	end
	local body = spawn(parts, { position = { 0, 0.5, 0 }, velocity = { 0, -6, 0 } })
	step(6)
	assert(all[1].mode == "crushing" and body.velocity.y < -4, tostring(body.velocity))
end)

test("loads: a hook hears of a bond before it fails, with its stress", function()
	local beam, hits, all = spawn(row(12)), {}, breaks()
	sunder.on("beforeDamage", function(e)
		table.insert(hits, { kind = e.kind, model = e.model, amount = e.amount, bonds = #beam.bonds, x = e.point.x })
	end)
	local damaged = 0
	sunder.on("damage", function() damaged += 1 end)
	step(5)
	assert(#hits == 1 and hits[1].kind == "load" and hits[1].model == "stress" and hits[1].bonds == 12)
	near(hits[1].x, 0.25, 1e-4)
	about(hits[1].amount, bending(CONCRETE * 0.25 * G * 6 ^ 2 / 2))
	assert(#all == 1 and damaged == 0)
end)

test("loads: a bond that a hook holds stays, and fails when the hook lets go", function()
	local beam, all, share = spawn(row(12)), breaks(), 0.1
	sunder.on("beforeDamage", function(e) e.amount *= share end)
	step(120)
	assert(#all == 0 and #beam.parts == 13 and beam.load > 1)
	share = 1
	step(5)
	assert(#all >= 1 and #beam.parts == 1)
end)

-- Two overloaded arms on one anchor. A hook holds the longer, which has `length` blocks.
local function halfHeld(length)
	local parts = row(length)
	for x = 1, 12 do
		table.insert(parts, block(-x, 0, 0))
	end
	local beam = spawn(parts)
	sunder.on("beforeDamage", function(e)
		if e.point.x > 0 then e.amount = 0 end
	end)
	return beam
end

test("loads: a held bond does not hide a lesser overload elsewhere", function()
	local beam = halfHeld(16)
	step(60)
	assert(#beam.parts == 17)
	for _, part in beam.parts do
		assert(part.position.x > -0.01)
	end
end)

test("loads: a hook keeps a part from being crushed", function()
	local function column()
		local weight = { shape = { box = { 0.5, 0.5, 0.5 } }, position = { 0, 1, 0 }, mass = 5e6, material = "steel" }
		return { block(0, 0, 0, true), block(0, 1, 0), weight }
	end
	local kept, lost = spawn(column()), spawn(column(), { position = { 20, 0, 0 } })
	local keptPart, lostPart = kept.parts[2], lost.parts[2]
	sunder.on("beforeDamage", { body = kept }, function(e) e.amount = 0 end)
	step(30)
	assert(keptPart.alive and #kept.parts == 3 and not lostPart.alive)
end)

test("loads: of many held bonds, the last is asked about too", function()
	local parts, free = {}, false
	for z = 0, 39 do
		for x = 0, 12 do
			table.insert(parts, block(x, 0, 2 * z, x == 0))
		end
		table.insert(parts, block(0, 0, 2 * z + 1, true))
	end
	local comb = spawn(parts)
	sunder.on("beforeDamage", function(e)
		if not free or e.point.z < 38.9 then e.amount = 0 end
	end)
	local function sway(ticks)
		for tick = 1, ticks do
			sunder.force(comb, { 0, -5e3 * (1 + tick % 7), 0 }, { 3, 0, 0 })
			step()
		end
	end
	sway(400)
	assert(#comb.parts == #parts)
	free = true
	sway(120)
	assert(#comb.parts == #parts - 12)
end)

test("loads: many held bonds do not delay the failure of another", function()
	local beam = halfHeld(120)
	step(5)
	assert(#beam.parts == 121)
end)

test("loads: when a hook lets go of many bonds, the worst fails first", function()
	local beam, all, held = spawn(row(60)), breaks(), true
	sunder.on("beforeDamage", function(e)
		if held then e.amount = 0 end
	end)
	for _ = 1, 91 do
		step()
	end
	held = false
	step(5)
	near(all[1].point.x, 0.25, 1e-4)
	assert(#beam.parts == 1)
end)

test("loads: a plank that is heavy at one end presses there, and pulls nowhere", function()
	local beam = spawn(row(8), { material = "steel", mass = 1 })
	local plank = sunder.spawn { bonds = "faces", parts = {
		{ shape = { box = { 4, 0.2, 0.4 } }, position = { 2.25, 0.35, 0 }, mass = 10 },
		{ shape = { box = { 0.4, 0.4, 0.4 } }, position = { 0.75, 0.65, 0 }, mass = 990 },
	} }
	step(180)
	-- The pressure is a triangle three times as long as the weight is from the plank's end, so the beam's far half carries nothing.
	local root = bending(1000 * G * (plank.center.x - 0.25))
	about(beam.bonds[1].tension, root, 0.05)
	near(beam.bonds[5].tension, 0, 0.01 * root)
end)
