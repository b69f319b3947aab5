-- This runs in every scenario and every test, so it only listens: it spawns nothing and sets nothing.
local bursts = require("lib/bursts")

sunder.on("click", require("lib/click"))
sunder.on("blast", function(e) bursts.explosion(e.point, e.radius) end)
sunder.on("roundHit", function(e) bursts.puff(e.point, e.normal) end)
sunder.on("break", function(e) bursts.dust(e.point) end)
