-- Cracks deepen with the damage level, in `crackBuckets` steps.

-- The window shares eight crack materials, numbered from 0, among all parts.
local DEEPEST = 7

---@param e sunder.DamageEvent|sunder.HealEvent
return function(e)
    local steps = sunder.get(e.body, "crackBuckets") - 1
    local step = math.round(steps * e.level)
    sunder.look(e.part, { cracks = math.round(DEEPEST * step / steps) })
end
