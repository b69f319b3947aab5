-- Ready-made particles, for any mod: `require("base:lib/bursts")`.
local bursts = {}

-- A wider blast is drawn at this radius, m, which keeps its particles within their ranges.
local WIDEST = 1000

---A fireball, embers and smoke.
---@param point vector
---@param radius number the blast's reach, m
function bursts.explosion(point, radius)
    radius = math.min(radius, WIDEST)
    sunder.particles {
        position = point, shape = "puff", count = 12, speed = 3 * radius, drag = 6, gravity = -0.2, lifetime = 0.55,
        size = 0.35 * radius, endSize = 0.6 * radius, color = "#ffc84a", endColor = "#a8400000", glow = 3,
    }
    sunder.particles {
        position = point, shape = "spark", count = 12, speed = 5 * radius, drag = 1.5, lifetime = 0.8,
        size = 0.05, color = "#ffe9a8", endColor = "#ff5a14", glow = 8,
    }
    sunder.particles {
        position = point, shape = "puff", count = 7, speed = 1.5 * radius, drag = 3, gravity = -0.1, lifetime = 2.4,
        size = 0.15 * radius, endSize = 0.8 * radius, color = "#2f2b28a0", endColor = "#77726d00",
    }
end

---A small puff off a surface.
---@param point vector
---@param normal vector
function bursts.puff(point, normal)
    sunder.particles {
        position = point, direction = normal, spread = 0.8, shape = "puff", count = 3, speed = 2, drag = 5,
        gravity = 0, lifetime = 0.4, size = 0.1, endSize = 0.4, color = "#efe9dcb0", endColor = "#efe9dc00",
    }
end

---The dust of something breaking.
---@param point vector
function bursts.dust(point)
    sunder.particles {
        position = point, shape = "puff", count = 3, speed = 2, drag = 2.5, gravity = -0.01, lifetime = 1.4,
        size = 0.25, endSize = 1.1, color = "#cfc3b030", endColor = "#cfc3b000",
    }
end

---A cloud of dust that swells at once, and then hangs and thins. A greater one lasts longer.
---@param point vector
---@param radius number m
function bursts.cloud(point, radius)
    radius = math.min(radius, WIDEST)
    sunder.particles {
        position = point, shape = "puff", count = 3, speed = 2.6 * radius, drag = 1.8, gravity = -0.015,
        lifetime = math.min(2.6 * math.sqrt(radius), 8), onset = 0.12, size = 0.9 * radius, endSize = 2.2 * radius,
        color = "#cdc2b078", endColor = "#d8d0c400",
    }
end

---What an impact throws that is too small to be a body, at the size and the speed that its ledger paid for.
---@param e sunder.ImpactEvent
function bursts.ejecta(e)
    if e.fragments <= 0 or e.volume <= 0 or not e.body.alive then return end
    local across = e.volume ^ (1 / 3)
    local speed = math.min(math.sqrt(2 * e.fragments / (e.volume * e.body.mass / e.body.volume)), 100)
    sunder.particles {
        position = e.point, direction = -e.direction, spread = 0.9, speed = speed, color = e.part.color,
        shape = "shard", count = math.min(math.ceil(40 * across), 80), lifetime = 2,
        size = math.clamp(e.fragmentSize or (0.06 * across), 0.02, 0.3),
    }
end

return bursts
