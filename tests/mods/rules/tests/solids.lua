local kit = require("kit")

local v = vector.create

---Spawns a granite solid with cells of 0.25 m in a world with no gravity.
---@param solid table
---@param fields table?
---@return sunder.Body
local function spawn(solid, fields)
    sunder.set("world", "gravity", { 0, 0, 0 })
    local def = fields or {}
    solid.cell = solid.cell or 0.25
    def.solid, def.material = solid, def.material or "granite"
    return sunder.spawn(def)
end

---@param size number[]
---@param fields table?
---@return sunder.Body
local function box(size, fields) return spawn({ shape = { box = size } }, fields) end

---@param event string
---@return table[]
local function record(event)
    local heard = {}
    sunder.on(event, function(e) table.insert(heard, e) end)
    return heard
end

---Fails unless the call is refused with `words` in its message.
---@param words string
---@param call function
---@param ... any
local function refused(words, call, ...)
    local ok, message = pcall(call, ...)
    assert(not ok and string.find(message, words, 1, true), tostring(message))
end

---@param id string
---@return number
local function density(id) return sunder.definition("material", id).density end

test("a box has its exact volume and mass, and one part", function()
    local slab = box { 3.1, 1.3, 2 }
    near(slab.volume, 3.1 * 1.3 * 2, 1e-3)
    near(slab.mass, slab.volume * density("granite"), 0.1)
    near(slab.bounds.max, v(1.55, 0.65, 1), 1e-4)
    assert(#slab.parts == 1)
end)

test("a carve takes a hemisphere, and the same carve again takes nothing", function()
    local ground = box({ 12, 6, 12 }, { position = { 0, -3, 0 }, static = true })
    near(sunder.carve(ground, { 0, 0, 0 }, 2), 2 / 3 * math.pi * 8, 0.15)
    assert(sunder.carve(ground, { 0, 0, 0 }, 2) == 0)
    assert(sunder.voxel(ground, { 0, -1, 0 }) == nil and sunder.voxel(ground, { 0, -3, 0 }).fill == 1)
    near(sunder.raycast({ 0, 5, 0 }, { 0, -1, 0 }, 20).point, v(0, -2, 0), 0.03)
    near(sunder.closest(ground, { 0, -1.5, 0 }).y, -2, 0.2)
end)

test("a given mass is shared out by volume", function()
    local bar = box({ 8, 1, 1 }, { mass = 80 })
    local removed = sunder.carve(bar, { 1, 0, 0 }, 1)
    local tip = sunder.bodies()[2]
    near(bar.mass + tip.mass, 80 - 10 * removed, 1e-3)
    near(tip.mass, 10 * tip.volume, 1e-3)
end)

test("an island leaves with its point velocity, and can be cut again", function()
    local bar = box({ 16, 1, 1 }, { name = "bar", velocity = { 1, 0, 0 }, spin = { 0, 0, 2 } })
    local severs = record("sever")
    sunder.carve(bar, { 1, 0, 0 }, 1)
    local tip = sunder.bodies()[2]
    assert(bar.center.x < 0 and tip.center.x > 2 and tip.origin == bar and tip.name == nil)
    for _, body in ipairs { bar, tip } do
        near(body.velocity, v(1, 2 * body.center.x, 0), 1e-3)
        near(body.spin, v(0, 0, 2), 1e-5)
    end
    sunder.carve(tip, tip.center, 1)
    step()
    assert(#sunder.bodies() == 3 and #severs == 2 and severs[1].pieces[1] == tip)
end)

test("a crumb is spew, by a threshold that shrinks with the cell", function()
    local spews = record("spew")
    local bar = box { 8, 1, 1 }
    local removed = sunder.carve(bar, { 2.5, 0, 0 }, 1)
    step()
    assert(#sunder.bodies() == 1 and #spews == 1 and spews[1].at.x > 3)
    near(bar.volume + removed, 8, 1e-3)
    local fine = spawn({ shape = { box = { 8, 1, 1 } }, cell = 0.125 }, { position = { 0, 5, 0 } })
    sunder.carve(fine, { 2.5, 5, 0 }, 1)
    assert(#sunder.bodies() == 3)
    sunder.carve(box({ 8, 1, 1 }, { position = { 0, 10, 0 }, minChunkVolume = 0.1 }), { 2.5, 10, 0 }, 1)
    assert(#sunder.bodies() == 5)
end)

test("a static pillar keeps its foot, and its top falls onto it", function()
    local pillar = box({ 2, 12, 2 }, { static = true, position = { 0, 6, 0 }, invulnerable = true })
    sunder.set("world", "gravity", { 0, -9.81, 0 })
    sunder.carve(pillar, { 0, 4, 0 }, 1.8)
    local top = sunder.bodies()[2]
    local height = top.center.y
    assert(pillar.static and not top.static and top.volume > pillar.volume)
    step(20)
    near(top.center.y, height - 9.81 / 18, 0.05)
    step(30)
    assert(top.center.y > height - 3, "the stump stops it")
end)

test("both sides of a trench through static ground stay where they are", function()
    local ground = box({ 12, 1, 2 }, { static = true })
    sunder.carve(ground, { 2, 0, 0 }, 1.5)
    assert(#sunder.bodies() == 2 and sunder.bodies()[2].static)
end)

test("a sleeper falls into a hole that is carved under it", function()
    local ground = box({ 12, 6, 12 }, { position = { 0, -3, 0 }, static = true })
    sunder.set("world", "gravity", { 0, -9.81, 0 })
    local crate = sunder.spawn { shape = { box = { 0.5, 0.5, 0.5 } }, position = { 0, 0.25, 0 } }
    step(120)
    near(crate.position.y, 0.25, 0.01)
    sunder.carve(ground, { 0, 0, 0 }, 2)
    step(120)
    near(crate.position.y, -1.75, 0.1)
end)

test("fill adds matter beyond the old bounds, and it collides", function()
    local ground = box({ 12, 2, 12 }, { position = { 0, -1, 0 }, static = true })
    step()
    local mass = ground.mass
    local added = sunder.fill(ground, { 0, 0, 0 }, 3, "steel") - math.pi * (3 * 3 - 1) / 3
    near(added, 2 / 3 * math.pi * 27, 0.4)
    near(ground.mass - mass, (ground.volume - 288) * density("steel"), 10)
    assert(sunder.voxel(ground, { 0, 2, 0 }).material == "steel")
    assert(sunder.voxel(ground, { 0, -1, 0 }).material == "granite")
    sunder.set("world", "gravity", { 0, -9.81, 0 })
    local crate = sunder.spawn { shape = { box = { 0.5, 0.5, 0.5 } }, position = { 0, 3.26, 0 } }
    step(60)
    near(crate.position.y, 3.25, 0.02)
end)

test("heat falls off from its point, and leaves with an island", function()
    local bar = box { 12, 1, 1 }
    local middle = sunder.voxel(bar, { 4.1, 0.1, 0.1 }).center
    sunder.heat(bar, middle, 1, 800)
    sunder.carve(bar, { 1, 0, 0 }, 1)
    for away, heat in pairs { [0] = 800, [0.5] = 600, [1.25] = 0 } do
        near(sunder.voxel(sunder.bodies()[2], middle + v(away, 0, 0)).heat, heat, 0.01)
    end
end)

test("layers go down through a box and inward through a sphere", function()
    local layers = { { material = "sand", thickness = 0.5 }, { material = "steel", thickness = 0.5 } }
    local ground = spawn { shape = { box = { 4, 4, 4 } }, layers = layers }
    near(ground.mass, 8 * density("sand") + 8 * density("steel") + 48 * density("granite"), 1)
    local ball = spawn({ shape = { sphere = 3 }, layers = layers }, { position = { 20, 0, 0 } })
    for x, material in pairs { [22.7] = "sand", [17.7] = "steel", [21] = "granite" } do
        assert(sunder.voxel(ball, { x, 0, 0 }).material == material)
    end
end)

test("heights, an asteroid and a hollow shape make what they say", function()
    local hill = spawn { heights = { width = 8, length = 8, depth = 1, rows = { { 0, 2 }, { 0, 2 } } } }
    near(hill.volume, 128, 0.1)
    near(sunder.raycast({ 2, 9, 0 }, { 0, -1, 0 }, 20).point.y, 1.5, 0.01)
    local rock = spawn({ asteroid = { radius = 3, seed = 4, roughness = 0, craters = 0 } }, { position = { 20, 0, 0 } })
    near(rock.volume, 36 * math.pi, 0.5)
    local tank = spawn({ shape = { box = { 4, 4, 4 } }, hollow = 0.5 }, { position = { 40, 0, 0 } })
    near(tank.volume, 37, 1e-3)
    near(sunder.raycast({ 40, 0, 0 }, { 1, 0, 0 }, 9).point.x, 41.5, 0.01)
end)

test("a joint follows the island that holds its anchor", function()
    local bar = box { 12, 1, 1 }
    local post = sunder.spawn { shape = { sphere = 0.2 }, position = { 5.5, 3, 0 }, static = true }
    local rope = sunder.joint { type = "rope", a = bar, b = post, anchorA = { 5.5, 0, 0 } }
    sunder.carve(bar, { 2, 0, 0 }, 1)
    local tip = sunder.bodies()[3]
    assert(#bar.joints == 0 and tip.joints[1] == rope)
    sunder.set("world", "gravity", { 0, -9.81, 0 })
    step(90)
    assert(bar.center.y < -9 and tip.center.y > -2)
end)

test("a solid shields from a blast, but not where it is bored through", function()
    local wall = box({ 1, 12, 12 }, { static = true, invulnerable = true })
    local crate = sunder.spawn { shape = { box = { 0.5, 0.5, 0.5 } }, position = { 2, 3, 0 }, health = 1000 }
    sunder.blast { position = { -2, 3, 0 }, radius = 8, damage = 100 }
    step()
    assert(sunder.health(crate) == 1000)
    assert(#sunder.bore(wall, { from = { -1, 3, 0 }, to = { 1, 3, 0 }, radius = 1 }) == 0)
    near(wall.volume, 144 - math.pi, 0.05)
    sunder.blast { position = { -2, 3, 0 }, radius = 8, damage = 100 }
    step()
    near(sunder.health(crate), 950, 1)
end)

test("breakNow gives solids that share its volume and momentum", function()
    local rock = spawn({ shape = { sphere = 2 } }, { velocity = { 3, 0, 0 }, pieces = 6 })
    local volume, mass = rock.volume, rock.mass
    local pieces, momentum = sunder.breakNow(rock), v(0, 0, 0)
    for _, piece in ipairs(pieces) do
        volume, momentum = volume - piece.volume, momentum + piece.velocity * piece.mass
    end
    assert(#pieces == 6 and not rock.alive)
    near(volume, 0, 1e-3)
    near(momentum / mass, v(3, 0, 0), 1e-3)
    assert(sunder.carve(pieces[1], pieces[1].center, 0.4) > 0)
    step(5)
end)

test("a solid that is carved away ends, and a dead one gives nothing", function()
    local ends, cube = record("destroyed"), box { 2, 2, 2 }
    step()
    near(sunder.carve(cube, { 0, 0, 0 }, 1e6), 8, 1e-4)
    step()
    assert(#ends == 1 and ends[1].reason == "broken" and #sunder.bodies() == 0)
    assert(sunder.carve(cube, { 0, 0, 0 }, 1) == 0 and sunder.fill(cube, { 0, 0, 0 }, 1) == 0)
    local other = box { 2, 2, 2 }
    sunder.despawn(other)
    assert(sunder.voxel(other, { 0, 0, 0 }) == nil and sunder.raycast({ 0, 5, 0 }, { 0, -1, 0 }, 9) == nil)
end)

test("what cannot be done is refused, with the remedy", function()
    local cube = box { 2, 2, 2 }
    refused("set `cell` to 0.25", spawn, { shape = { box = { 100, 100, 100 } }, cell = 0.001 })
    refused("half full", spawn, { shape = { sphere = 0.01 } })
    refused("exactly one of", spawn, { shape = { sphere = 1 }, asteroid = { radius = 1 } })
    refused("thinner", spawn, { shape = { sphere = 2 }, hollow = 0.1 })
    refused("not a table", spawn, { heights = { width = 4, length = 4, rows = { { 0, 1 }, { 0 } } } })
    refused("not a solid", sunder.carve, sunder.spawn { shape = { sphere = 1 }, position = { 9, 0, 0 } }, { 0, 0, 0 }, 1)
    refused("steel", sunder.fill, cube, { 0, 0, 0 }, 1, "stele")
    refused("smaller spheres", sunder.fill, cube, { 0, 0, 0 }, 1000)
    refused("too far", sunder.fill, cube, { 1e6, 0, 0 }, 1)
    refused("`carve` or `bore`", sunder.strike, cube, { kind = "plane", point = { 0, 0, 0 }, normal = { 1, 0, 0 } })
    refused("`fill`", sunder.weld, cube, { shape = { box = { 1, 1, 1 } }, position = { 1.5, 0, 0 } })
    near(cube.volume, 8, 0)
end)

test("solids: an island that comes off debris counts against maxPieces", function()
	sunder.set("world", "gravity", { 0, 0, 0 })
	local bar = sunder.spawn { solid = { shape = { box = { 16, 1, 1 } }, cell = 0.25 }, pieces = 1, minChunkVolume = 0 }
	local piece = sunder.breakNow(bar)[1]
	sunder.set("world", "maxPieces", 1)
	sunder.carve(piece, piece.position, 1.5)
	assert(piece.alive and #sunder.bodies() == 1)
end)

-- Sets off a charge at a scaled depth in soil. Gives the volume removed for each kilogram, the scaled depth of the hole that
-- is open to the sky, and the speed of a crate that floats beside it.
local function bury(tnt, depth)
	local scale = tnt ^ (1 / 3)
	local shape = { box = { 8 * scale, 5 * scale, 8 * scale } }
	local soil = sunder.spawn { solid = { shape = shape, cell = 0.1 * scale }, position = { 0, -2.5 * scale, 0 }, static = true, material = "soil" }
	local crate = kit.crate { position = { 3 * scale, 1, 0 }, gravity = { 0, 0, 0 }, invulnerable = true }
	local volume = soil.volume
	sunder.blast { position = { 0, -depth * scale, 0 }, tnt = tnt }
	step()
	local hole = -sunder.raycast({ 0, 1, 0 }, { 0, -1, 0 }, 100).point.y / scale
	local result = { volume = (volume - soil.volume) / tnt, hole = hole, speed = vector.magnitude(crate.velocity) }
	for _, body in ipairs(sunder.bodies()) do sunder.despawn(body) end
	return result
end

for _, tnt in { 1, 125 } do
	test(("solids: %d kg digs more when it is buried, and from far down reaches neither the surface nor the air"):format(tnt), function()
		local open, buried, deep = bury(tnt, 0), bury(tnt, 0.5), bury(tnt, 2.5)
		assert(buried.volume > 5 * open.volume and buried.hole > 2 * open.hole, buried.volume)
		assert(buried.speed > 0 and buried.speed < open.speed / 10, buried.speed)
		assert(deep.volume > buried.volume / 2 and deep.hole < 0.01 and deep.speed == 0)
	end)
end

test("solids: a buried charge breaks out upward, and not into the floor or the next tile", function()
	local function tile(x, material)
		return sunder.spawn { solid = { shape = { box = { 8, 2, 8 } }, cell = 0.25 }, position = { x, -1, 0 }, static = true, material = material }
	end
	tile(-4, "soil")
	tile(4, "soil")
	tile(40, "granite")
	sunder.spawn { shape = { box = { 100, 4, 100 } }, position = { 0, -4, 0 }, static = true, invulnerable = true }
	sunder.blast { position = { -0.4, -1.2, 0 }, tnt = 8 }
	sunder.blast { position = { 40, -1.2, 0 }, tnt = 8 }
	step(2)
	assert(sunder.raycast({ -0.4, 1, 0 }, { 0, -1, 0 }, 10).point.y < -1.2)
	-- Whether or not it vents, the rock beside it goes first.
	assert(sunder.raycast({ 40, -1.2, 0 }, { 1, 0, 0 }, 10).distance > 0.1)
end)

test("solids: a mine beside a seam digs as much as in one tile, and on both sides", function()
	local function tile(x, z, width)
		return sunder.spawn { solid = { shape = { box = { width, 4, 8 } }, cell = 0.125 }, position = { x, -2, z }, static = true, material = "soil" }
	end
	local whole, near, far = tile(0, 40, 8), tile(-2, 0, 4), tile(2, 0, 4)
	local volume = whole.volume
	for _, z in { 0, 40 } do sunder.blast { position = { -0.2, -1, z }, tnt = 8 } end
	step(2)
	local dug = volume - whole.volume
	assert(dug > 2 and math.abs(volume - near.volume - far.volume - dug) < 0.1 * dug)
	for _, x in { -0.6, 0.2, 0.6 } do
		local tiled, plain = sunder.raycast({ x, 1, 0 }, { 0, -1, 0 }, 10), sunder.raycast({ x, 1, 40 }, { 0, -1, 0 }, 10)
		assert(math.abs(tiled.distance - plain.distance) < 0.125, `{tiled.distance} and {plain.distance} at {x}`)
	end
end)

test("solids: a mine digs through both of two tiles that overlap", function()
	for _, tile in { { 0, 40, 8 }, { -1.75, 0, 4.5 }, { 1.75, 0, 4.5 } } do
		sunder.spawn { solid = { shape = { box = { tile[3], 4, 8 } }, cell = 0.125 }, position = { tile[1], -2, tile[2] }, static = true, material = "soil" }
	end
	for _, z in { 0, 40 } do sunder.blast { position = { -0.2, -1, z }, tnt = 8 } end
	step(2)
	for _, x in { -0.6, 0.2, 0.6 } do
		near(sunder.raycast({ x, 1, 0 }, { 0, -1, 0 }, 10).distance, sunder.raycast({ x, 1, 40 }, { 0, -1, 0 }, 10).distance, 0.125)
	end
end)

test("solids: a hook that spares the ground does not spare the boulder on it", function()
	local ground = sunder.spawn { solid = { shape = { box = { 8, 4, 8 } }, cell = 0.125 }, position = { 0, -2, 0 }, static = true, material = "granite" }
	local boulder = sunder.spawn { solid = { shape = { box = { 1, 1, 1 } }, cell = 0.125 }, position = { 0, 0.5, 0 }, material = "granite" }
	sunder.on("beforeDamage", { body = ground }, function(e) e.amount = 0 end)
	sunder.blast { position = { 0, 0.3, 0 }, tnt = 6 }
	step(2)
	assert(not boulder.alive)
end)

test("solids: a buried charge throws what lies over it and breaks its paving, but not from far down", function()
	sunder.spawn { solid = { shape = { box = { 40, 6, 10 } }, cell = 0.25 }, position = { 0, -3, 0 }, static = true, material = "soil" }
	local over, high = kit.crate { position = { -12, 0.5, 0 }, mass = 100, invulnerable = true }, kit.crate { position = { 12, 0.5, 0 }, mass = 100 }
	local paving = sunder.spawn { shape = { box = { 2, 0.02, 2 } }, position = { 0, 0.01, 0 }, material = "glass", model = "energy", static = true }
	for _, at in { { -12, -1, 0 }, { 0, -1, 0 }, { 12, -4, 0 } } do sunder.blast { position = at, tnt = 8 } end
	step(2)
	assert(over.velocity.y > 10 and not paving.alive and vector.magnitude(high.velocity) < 0.1)
end)

test("solids: a kilogram for each cubic metre bursts a boulder from inside, and a twentieth of that does not", function()
	sunder.spawn { shape = { box = { 200, 1, 20 } }, position = { 0, -1.1, 0 }, static = true, material = "concrete" }
	local function boulder(x, tnt, more)
		local rock = sunder.spawn(kit.with({ solid = { shape = { sphere = 0.6 }, cell = 0.05 }, material = "granite", position = { x, 0, 0 } }, more))
		sunder.blast { position = rock.center, tnt = tnt * rock.volume }
		return rock
	end
	local burst, whole, hardy, spared = boulder(0, 1), boulder(20, 0.05), boulder(40, 1, { health = 1e12 }), boulder(60, 1)
	sunder.on("beforeDamage", { body = spared }, function(e) e.amount /= 1000 end)
	step(2)
	assert(not burst.alive and whole.alive and hardy.alive and spared.alive and #sunder.bodies() > 8)
end)

test("solids: a mine throws a crate alike through one layer of ground and through four", function()
	local function throw(x, layers)
		for nth = 1, layers do
			local thickness = nth == layers and 4.25 - 0.25 * layers or 0.25
			local position = { x, -0.25 * (nth - 1) - thickness / 2, 0 }
			sunder.spawn { solid = { shape = { box = { 8, thickness, 8 } }, cell = 0.125 }, position = position, static = true, material = "soil" }
		end
		sunder.blast { position = { x, -1.1, 0 }, tnt = 8 }
		return kit.crate { position = { x, 0.5, 0 }, mass = 1500, invulnerable = true }
	end
	local one, four = throw(0, 1), throw(30, 4)
	step()
	assert(one.velocity.y > 1)
	near(four.velocity.y / one.velocity.y, 1, 0.05)
end)
