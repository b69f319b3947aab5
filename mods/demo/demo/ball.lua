-- The wrecking ball: a rope, a second rope that holds it back, and keys to drive it.

local PIVOT = vector.create(0, 7.3, 0)
local LENGTH = 5.7
local RELEASE_TIME = 0.75

---@param gantry sunder.Body
return function(gantry)
    -- `math.random` follows `--seed`.
    local angle = 1.15 + 0.05 * math.random()
    local ball = sunder.spawn {
        name = "ball", shape = { sphere = 0.75 }, material = "steel", color = "#3a3f47", mass = 8000,
        position = PIVOT + vector.create(-math.sin(angle), -math.cos(angle), 0) * LENGTH,
    }
    sunder.joint { type = "rope", a = gantry, anchorA = PIVOT, b = ball, maxForce = 600e3 }

    local tether = sunder.joint { type = "rope", a = gantry, anchorA = { -7.2, 7.3, 0 }, b = ball }
    sunder.after(RELEASE_TIME, function() sunder.despawn(tether) end)

    sunder.bind("pushLeft", { "a", "left" })
    sunder.bind("pushRight", { "d", "right" })
    sunder.on("tick", function()
        local way = (sunder.pressed("pushRight") and 1 or 0) - (sunder.pressed("pushLeft") and 1 or 0)
        if way ~= 0 and ball.alive then sunder.force(ball, { way * 30e3, 0, 0 }) end
    end)
end
