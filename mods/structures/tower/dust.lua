-- The air that the floors press out rolls away over the ground, and carries the dust of what is crushed.

-- Ticks between one cloud and the next.
local INTERVAL = 3
-- Of the cloud that stays near, and of the one that rolls far, m/s.
local SPEEDS = { 11, 24 }

local state = sunder.keep("towerDust", { last = 0 })

sunder.on("break", function(e)
    if e.tick < state.last + INTERVAL then return end
    state.last = e.tick
    local foot = vector.create(e.point.x, 1.5, e.point.z)
    for _, speed in SPEEDS do
        -- The golden angle spreads them evenly.
        local angle = 2.4 * e.tick + speed
        local way = vector.create(math.cos(angle), 0.1, math.sin(angle))
        sunder.particles {
            position = foot / 2 + 7 * way, direction = way, spread = 0.5, shape = "puff", count = 2, speed = speed,
            drag = 0.9, gravity = -0.03, lifetime = 7, onset = 0.08, size = 6, endSize = 15,
            color = "#bfb3a0b0", endColor = "#d0c8bc00",
        }
    end
end)
