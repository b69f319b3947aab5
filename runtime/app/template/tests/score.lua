-- Run with `sunder test __id__`. Each test starts in an empty world.

test("a broken crate scores a point for each piece", function()
	local total = 0
	sunder.on("__id__:score", function(e)
		total = e.total
	end)

	local crate = sunder.spawn { blueprint = "__id___crate" }
	sunder.breakNow(crate)
	step()

	near(total, 6, 0)
end)
