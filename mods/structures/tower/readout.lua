-- What has broken so far, and what the physics is doing.

local tally = sunder.keep("towerTally", { parts = 0, overloaded = 0 })

sunder.on("break", function() tally.parts += 1 end)
for _, mode in ipairs { "tension", "crushing", "shear", "buckling", "backBreak" } do
    sunder.on("bondBreak", { mode = mode }, function() tally.overloaded += 1 end)
end

sunder.every(0.25, function()
    local work = sunder.workload()
    sunder.hud("broken", string.format("%d parts broken, %d bonds overloaded", tally.parts, tally.overloaded))
    sunder.hud("bodies", string.format("%d bodies: %d awake, %d rubble", work.bodies, work.awake, work.rubble))
end)
