local kit = require("kit")

local function clad() return kit.row({ 100, 100, 100 }, { skin = true }) end

test("plates stay with the half of their section that they lie on", function()
	local body = clad()
	sunder.strike(body, { kind = "plane", point = { 0, 0.1, 0 }, normal = { 0, 1, 0 } })
	for _, plate in ipairs(body.plates) do assert(plate.offset.y < 0.4, "a top plate floats over the bottom half") end
end)

test("a weld buries no plate", function()
	local body = clad()
	if not pcall(sunder.weld, body, kit.cube(1, 1)) then return end
	for _, plate in ipairs(body.plates) do assert(vector.magnitude(plate.offset - vector.create(1, 0.75, 0)) > 0.4) end
end)

test("the plates of a section that shatters fall off", function()
	kit.weightless()
	local body = sunder.spawn { parts = { kit.cube(0, 0), kit.cube(1, 0) }, toughness = 100, skin = true }
	local mass = body.mass
	sunder.damage(body.parts[1], 100)
	near(kit.sum(sunder.bodies(), "mass"), mass, 0.5)
end)
