-- A worn part spits sparks, the more often the worse it is, until it is healed.
local wear = require("lib/wear")

---@param e sunder.DamageEvent|sunder.HealEvent
return function(e)
    local interval = e.part.alive and wear.sparkInterval(e.part)
    if not interval then
        sunder.emitter(e.part, "sparks", nil)
        return
    end
    local position, direction = wear.site(e)
    sunder.emitter(e.part, "sparks", {
        interval = interval, position = position, direction = direction, spread = 1.1,
        shape = "spark", count = 9, speed = 5, size = 0.03, lifetime = 0.7,
        color = "#ffe9a8", endColor = "#ff5a14", glow = 8,
    })
end
