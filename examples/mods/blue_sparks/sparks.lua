-- Electric arcs from the first scratch on. They feel no gravity, and a full heal stops them.

---@param e sunder.DamageEvent|sunder.HealEvent
return function(e)
    if e.level == 0 then
        sunder.emitter(e.part, "arcs", nil)
        return
    end
    sunder.emitter(e.part, "arcs", {
        interval = 0.1, shape = "spark", count = math.ceil(16 * e.level), speed = 7, gravity = 0, lifetime = 0.25,
        size = 0.03, color = "#d6f3ff", endColor = "#1f5bff", glow = 10,
    })
end
