-- Click to hit. The setting `base.clickDamage` is the size of the hit.
local bursts = require("lib/bursts")

-- The most that a click adds to a body's speed, m/s, so that a splinter is not shot out of sight.
local FASTEST = 4

---Nudges and damages what was clicked.
---@param e sunder.ClickEvent
return function(e)
    local points = sunder.setting("clickDamage")
    if points == 0 or not e.part.alive then return end
    local impulse = points * sunder.get(e.body, "impulsePerDamage")
    sunder.impulse(e.body, e.direction * math.min(impulse, FASTEST * e.body.mass), e.point)

    -- `damage` takes the unit of the part's own model: N·s, N, or else hit points.
    local amounts = { toughness = impulse, strength = impulse / sunder.get(e.body, "contactTime") }
    sunder.damage(e.part, amounts[e.part.model] or points, e.point)
    bursts.puff(e.point, e.normal)
end
