-- What has broken so far, and what the physics is doing.

local tally = sunder.keep("towerTally", { parts = 0, overloaded = 0 })

sunder.on("break", function() tally.parts += 1 end)
for _, mode in ipairs { "tension", "crushing", "shear", "buckling", "backBreak" } do
    sunder.on("bondBreak", { mode = mode }, function() tally.overloaded += 1 end)
end

sunder.every(0.25, function()
    local work = sunder.workload()
    sunder.hud("broken", `{tally.parts} parts broken, {tally.overloaded} bonds overloaded`)
    sunder.hud("bodies", `{work.bodies} bodies: {work.awake} awake, {work.rubble} rubble`)
end)
