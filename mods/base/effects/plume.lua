-- A worn part burns: a guttering flame that dwindles as the part fails, under a trail of smoke.
local wear = require("lib/wear")

---@param e sunder.DamageEvent|sunder.HealEvent
return function(e)
    local part = e.part
    if not part.alive then return end
    local strength, guttering = wear.plumeStrength(part)
    if not guttering then
        sunder.emitter(part, "flame", nil)
        sunder.emitter(part, "smoke", nil)
        return
    end
    local position, direction = wear.site(e)
    -- Puffs live for different times, and these are few enough to flicker.
    sunder.emitter(part, "flame", {
        interval = 0.05, position = position, direction = direction, spread = 0.7,
        shape = "puff", count = 2, speed = 1.5 * strength, drag = 3, gravity = -0.6, lifetime = 0.5,
        size = 0.45 * strength, endSize = 0.1 * strength, color = "#ffc247", endColor = "#e8350a60", glow = 3,
    })
    sunder.emitter(part, "smoke", {
        interval = 0.12, position = position, direction = direction, spread = 0.7,
        shape = "puff", count = 1, speed = 1, drag = 2, gravity = -0.12, lifetime = 2,
        size = 0.2, endSize = 0.5 + 0.6 * strength, color = "#2b2826a0", endColor = "#6b686600",
    })
end
