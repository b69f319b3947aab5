local kit = require("kit")

local function path(subject)
	local names = {}
	for i, cause in ipairs(sunder.why(subject)) do names[i] = cause.call or cause.event end
	return table.concat(names, " < ")
end

local function expect(subject, wanted)
	assert(path(subject) == wanted, path(subject))
end

test("a script's call is named with its mod, file and line", function()
	local breaks, crate = kit.collect("break"), kit.crate { toughness = 1 }
	sunder.damage(crate, 5)
	step()
	local chain, complete = sunder.why(breaks[1])
	assert(complete and chain[1].id == breaks[1].id and chain[2].event == "damage")
	local call = chain[3]
	assert(call.event == "script" and call.modId == "rules" and call.file == "tests/why.lua" and call.line == 15)
	expect(breaks[1].id, "break < damage < damage")
end)

test("an event's own cause is an event, though a call lies between them", function()
	local blasts, breaks = kit.collect("blast"), kit.collect("break")
	sunder.on("break", function() sunder.blast { position = { 0, 50, 0 }, radius = 1, damage = 1 } end)
	sunder.breakNow(kit.crate())
	step(2)
	assert(breaks[1].cause == nil and blasts[1].cause == breaks[1].id)
	expect(blasts[1], "blast < blast < break < breakNow")
end)

test("a timer passes on the event that set it", function()
	local blasts = kit.collect("blast")
	sunder.on("break", function()
		sunder.after(0.1, function() sunder.blast { position = { 0, 50, 0 }, radius = 1, damage = 1 } end)
	end)
	sunder.breakNow(kit.crate())
	step(10)
	expect(blasts[1], "blast < blast < break < breakNow")
end)

test("a collision is caused by what moved the striker, from body to body", function()
	kit.weightless()
	local cue, ball = kit.ball { restitution = 1 }, kit.ball { position = { 1, 0, 0 }, restitution = 1 }
	local vase = kit.crate { position = { 3, 0, 0 }, static = true, toughness = 1 }
	cue.velocity = { 6, 0, 0 }
	step(40)
	assert(ball.alive and not vase.alive)
	expect(vase, "break < damage < contact < contact < velocity")
end)

test("what falls from a snapped rope owes its blow to the snap", function()
	local hook = kit.ball { position = { 0, 4, 0 }, static = true }
	local weight = kit.ball { position = { 0, 2, 0 } }
	local rope = sunder.joint { type = "rod", a = hook, b = weight, maxForce = 500 }
	local vase = kit.crate { static = true, toughness = 1 }
	step(10)
	sunder.impulse(weight, { 0, -50, 0 })
	step(50)
	expect(rope, "jointBreak < impulse")
	expect(vase, "break < damage < contact < jointBreak < impulse")
end)

test("a round leads back to its shot, and a piece to its break", function()
	kit.weightless()
	local breaks = kit.collect("break")
	kit.crate { health = 1 }
	sunder.fire { position = { -5, 0, 0 }, velocity = { 100, 0, 0 }, kind = "kinetic", damage = 50 }
	step(5)
	expect(breaks[1].pieces[1], "break < damage < roundHit < fire")
end)

test("the parts of a collapse lead back to the hit that began it", function()
	local breaks = kit.collect("break")
	local _, parts = kit.row({ 100, 1, 1, 1 }, { collapseThreshold = 0.5 })
	sunder.damage(parts[1], 100)
	step(5)
	assert(#breaks == 4)
	expect(breaks[4], "break < collapse < break < damage < damage")
end)

-- A concrete beam that stands while both its ends are held.
local function span(z)
	local parts = {}
	for x = 0, 13 do parts[x + 1] = { shape = { box = { 1, 1, 1 } }, position = { x, 0, z }, anchored = x % 13 == 0 } end
	return sunder.spawn { parts = parts, material = "concrete", loadBearing = true }
end

test("a bond that fails under load tells its stress and its limit, and what weakened the structure", function()
	local beam, failures = span(0), kit.collect("bondBreak")
	step(30)
	assert(#failures == 0)
	sunder.breakNow(beam.parts[14])
	step(60)
	assert(string.find(sunder.why(failures[1])[1].text, "fails at [%d.]+ of [%d.]+ MPa %(tension%)"))
	expect(failures[1], "bondBreak < break < breakNow")
end)

test("a part that is despawned, or a weight that lands, is blamed for what fails under load", function()
	local failures = kit.collect("bondBreak")
	sunder.despawn(span(0).parts[14])
	step(60)
	expect(failures[1], "bondBreak < despawn")

	span(20)
	kit.crate { position = { 6.5, 2, 20 }, mass = 2e5 }
	step(60)
	for _, failure in ipairs(failures) do
		if failure.point.z > 10 then return expect(failure, "bondBreak < contact < spawn < spawn") end
	end
	error("the second beam held")
end)

test("old causes are forgotten, but not those of what is still there", function()
	kit.weightless()
	local heard = kit.collect("rules:first")
	sunder.emit("first")
	local piece = sunder.breakNow(kit.crate { debrisLifetime = 100 })[1]
	for _ = 1, 25 do
		for _ = 1, 1000 do sunder.emit("noise") end
		step()
	end
	local chain, complete = sunder.why(heard[1])
	assert(#chain == 0 and not complete)
	expect(piece, "break < breakNow")
end)

test("an endless chain is cut short, and says so", function()
	local last
	sunder.on("rules:echo", function(e)
		last = e
		if e.data < 200 then sunder.emit("echo", e.data + 1) end
	end)
	sunder.emit("echo", 1)
	step()
	local chain, complete = sunder.why(last)
	assert(#chain == 256 and not complete)
end)

test("why refuses what is neither an event nor a handle", function()
	for _, wrong in ipairs({ "crate", -1, 0.5, 0 / 0, math.huge, {}, true, print }) do
		assert(not pcall(sunder.why, wrong))
	end
	assert(#sunder.why(1e30) == 0)
end)
