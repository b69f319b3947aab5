-- Glass is brittle: hits count for more, and it flies apart in a glitter.
local BRITTLE = { wood = true, marble = true, glass = true }

sunder.sky("dusk")

-- This hook runs inside each hit, before it lands.
sunder.on("beforeDamage", function(e)
    if BRITTLE[e.part.material] then e.amount = e.amount * 3 end
end)

sunder.on("break", function(e)
    sunder.particles {
        position = e.point, shape = "spark", count = 40, speed = 7, size = 0.03, color = "#d8f6ff", glow = 6,
    }
end)
