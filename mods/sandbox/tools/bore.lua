local common = require("lib/common")

local DRILLS = {
    { id = "middling", label = "Core drill", note = "30 cm", radius = 0.15 },
    { id = "fine", label = "Fine drill", note = "10 cm", radius = 0.05 },
    { id = "wide", label = "Tunnel", note = "1 m", radius = 0.5 },
}

require("lib/tool") {
    id = "bore", label = "Bore", hint = "Click to bore a hole right through, along your line of sight.",
    options = DRILLS,
    press = function(use)
        local hit = common.target(use)
        if not hit then return end
        local radius = common.option(DRILLS, use).radius
        local depth = vector.magnitude(hit.body.bounds.max - hit.body.bounds.min)
        local from, to = hit.point - use.direction * (2 * radius), hit.point + use.direction * depth
        sunder.bore(hit.body, { from = from, to = to, radius = radius, sides = 10, raggedness = 0.1 })
    end,
}
