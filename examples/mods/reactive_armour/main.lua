-- A model cannot change the world, so the flash comes from the break that follows.
local bursts = require("base:lib/bursts")

sunder.on("break", function(e)
    if e.part.section == "reactiveTile" then bursts.explosion(e.point, 1) end
end)
