local SIDE, SPEEDS = 0.2, { 2, 3, 4.5, 6.7, 10, 15 }

-- Strikes a glass cube with a heavy hammer, and gives the count and the volume of its pieces.
local function smash(speed)
	local cube = sunder.spawn {
		shape = { box = { SIDE, SIDE, SIDE } }, material = "glass", model = "energy", static = true, maxFragments = 1024,
	}
	sunder.spawn { shape = { box = { 1, 1, 1 } }, position = { 0, 0.62, 0 }, velocity = { 0, -speed, 0 }, mass = 1e6 }
	local count, volume = 0, 0
	local watch = sunder.on("break", { body = cube }, function(e)
		for _, piece in ipairs(e.pieces) do count, volume = count + 1, volume + piece.volume end
	end)
	for _ = 1, 5 do
		if count == 0 then step() end
	end
	watch:cancel()
	for _, body in ipairs(sunder.bodies()) do sunder.despawn(body) end
	step()
	return count, volume
end

test("fragments: size falls as the strain rate to the -2/3", function()
	sunder.set("world", "gravity", { 0, 0, 0 })
	local n, sx, sy, sxx, sxy = #SPEEDS, 0, 0, 0, 0
	for _, speed in ipairs(SPEEDS) do
		local count, volume = smash(speed)
		local rate, size = speed / SIDE, (volume / count) ^ (1 / 3)
		local grady = (math.sqrt(24) * 0.75e6 / (math.sqrt(2500 * 70e9) * rate)) ^ (2 / 3)
		print(string.format("| %g | %g | %d | %.1f | %.1f |", speed, rate, count, 1000 * size, 1000 * grady))
		local x, y = math.log(rate), math.log(size)
		sx, sy, sxx, sxy = sx + x, sy + y, sxx + x * x, sxy + x * y
	end
	local slope = (n * sxy - sx * sy) / (n * sxx - sx * sx)
	print(string.format("slope %.3f", slope))
	near(slope, -2 / 3, 0.02)
end)
