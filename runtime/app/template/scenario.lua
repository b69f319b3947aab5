-- Runs when this mod's scenario starts, after every mod's main.lua.

sunder.spawn { name = "weight", shape = { sphere = 0.4 }, material = "steel", position = { 0.1, 6, 0 } }

sunder.on("__id__:score", function(e)
	print("score", e.total)
end)
