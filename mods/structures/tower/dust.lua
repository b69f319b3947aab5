-- The air that the floors press out rolls away over the ground, and carries the dust of what is crushed.

-- Ticks between one cloud and the next.
local INTERVAL = 3

local state = sunder.keep("towerDust", { last = 0 })

sunder.on("break", function(e)
    if e.tick < state.last + INTERVAL then return end
    state.last = e.tick
    local outward = vector.create(e.point.x, 2, e.point.z)
    sunder.particles {
        position = e.point, direction = outward, spread = 0.5, shape = "puff", count = 3, speed = 16, drag = 0.9,
        gravity = -0.01, lifetime = 5, size = 2, endSize = 11, color = "#c9c0b070", endColor = "#c9c0b000",
    }
end)
