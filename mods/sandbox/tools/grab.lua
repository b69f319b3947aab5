local common = require("lib/common")

-- The held point closes on the pointer at this share of the gap each second, and no faster than FASTEST m/s.
local EAGERNESS, FASTEST = 12, 40
-- Of the distance, in a tick of W or S.
local REEL = 0.02

---@type { part: sunder.Part?, point: vector?, distance: number? }
local state = sunder.keep("grab", {})

sunder.bind("push what is held away", "w")
sunder.bind("pull what is held closer", "s")

local function drop() state.part = nil end

require("lib/tool") {
    id = "grab", label = "Grab", hint = "Drag to carry or tear off, and let go to throw. W and S push and pull.",
    press = function(use)
        local hit = common.target(use)
        if hit and hit.body.static and not hit.body.solid then
            sunder.strike(hit.body, { kind = "projectile", point = hit.point, radius = 0.6, speed = 0 })
            hit = sunder.raycast(use.from, use.direction, hit.distance + 0.5)
        end
        if not hit or hit.body.static then return end
        state.part, state.point, state.distance = hit.part, sunder.toLocal(hit.part, hit.point), hit.distance
    end,
    hold = function(use)
        if not (state.part and state.part.alive) then return end
        local reel = (sunder.pressed("push what is held away") and REEL or 0)
            - (sunder.pressed("pull what is held closer") and REEL or 0)
        state.distance = math.clamp(state.distance * (1 + reel), 1, 1000)
        local body, held = state.part.body, sunder.toWorld(state.part, state.point)
        local hand = use.from + use.direction * state.distance
        local wanted = (hand - held) * EAGERNESS
        body.velocity = wanted * (FASTEST / math.max(FASTEST, vector.magnitude(wanted)))
        body.spin = body.spin * 0.85
        common.trace(held, hand, 0.004 * state.distance, "#7fd4ff")
    end,
    release = drop,
    leave = drop,
}
