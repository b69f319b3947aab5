-- Real channels. Both are made from behind, so that their exits face the camera.
local exhibit = require("lib/exhibit")

local v = vector.create
local THROUGH = v(0, 0, 0.3)
local SPOTS = { v(-0.5, 0.4, 0), v(-0.2, -0.1, 0), v(0.15, 0.35, 0), v(0.5, -0.05, 0), v(0.2, -0.4, 0) }

---@type gallery.Exhibit[]
return {
    {
        label = "Bore",
        body = {
            shape = { box = { 1.7, 1.5, 0.3 } }, position = { 0, 0.75, 0 }, material = "concrete", color = "#8794a3",
            static = true,
        },
        act = exhibit.series("bore", 0.3, {
            { at = v(-0.45, 0.35, 0), radius = 0.18, sides = 20, raggedness = 0, flare = 0, pieces = 1 },
            { at = v(-0.4, -0.3, 0), radius = 0.13, sides = 4, raggedness = 0, flare = 0, pieces = 2 },
            { at = v(0.35, 0.05, 0), radius = 0.14, sides = 9, raggedness = 0.8, flare = 1.5, pieces = 8 },
        }, function(wall, at, hole)
            sunder.bore(wall, {
                from = at + hole.at - THROUGH, to = at + hole.at + THROUGH, radius = hole.radius, speed = 1.5,
                sides = hole.sides, raggedness = hole.raggedness, flare = hole.flare, pieces = hole.pieces,
            })
        end),
    },
    {
        label = "Boring round",
        -- A round goes only through what it can hurt.
        body = {
            shape = { box = { 1.7, 1.5, 0.08 } }, position = { 0, 0.75, 0 }, material = "steel", color = "#7d9455",
            health = 200, damageEffects = {}, static = true,
        },
        act = exhibit.series("shoot", 0.2, SPOTS, function(_, at, spot)
            sunder.fire {
                kind = "pierce", position = at + spot - THROUGH, velocity = { 0, 0, 100 }, damage = 1,
                power = 1000, bore = 0.08, lifetime = 0.1,
            }
        end),
    },
}
