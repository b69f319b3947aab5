test("tubes: the mean force of 12 crushed tubes", function()
	sunder.set("world", "gravity", { 0, 0, 0 })
	local struck
	sunder.on("impact", function(e) struck = struck or e end)
	for i, row in ipairs(require("tubes")) do
		local side, wall, measured = row[2] / 1000, row[3] / 1000, row[6] * 1000
		local length = 5 * side
		sunder.spawn {
			shape = { box = { side, length, side } }, position = { 5 * i, -length / 2, 0 }, static = true,
			material = "tubeSteel" .. i, model = "energy", boxSection = 1,
			mass = 7850 * length * (side ^ 2 - (side - 2 * wall) ^ 2),
		}
		-- A drop hammer at 5 m/s, with the energy to crush about a third of it.
		sunder.spawn {
			shape = { box = { 1, 1, 1 } }, position = { 5 * i, 0.55, 0 }, velocity = { 0, -5, 0 },
			mass = measured * length / 3 / 12.5,
		}
		struck = nil
		step(3)
		local force = struck.plastic / struck.depth
		local off = force / measured - 1
		print(string.format("| %s | %g | %g | %g | %.1f | %+.0f%% |", row[1], row[2], row[3], row[6], force / 1000, 100 * off))
		assert(math.abs(off) < 0.4, row[1])
	end
end)
