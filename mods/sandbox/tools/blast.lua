local common = require("lib/common")

local CHARGES = {
    { id = "grenade", label = "Grenade", note = "2 m", radius = 2, damage = 600 },
    { id = "firecracker", label = "Firecracker", note = "0.8 m", radius = 0.8, damage = 300 },
    { id = "satchel", label = "Satchel charge", note = "4 m", radius = 4, damage = 1500 },
    { id = "bomb", label = "Bomb", note = "9 m", radius = 9, damage = 5000 },
}

require("lib/tool") {
    id = "blast", label = "Blast", hint = "Click to set off a charge.", options = CHARGES,
    press = function(use)
        if not use.hit then return end
        local charge = common.option(CHARGES, use)
        local position = use.hit.point + use.hit.normal * 0.15
        sunder.blast { position = position, radius = charge.radius, damage = charge.damage }
    end,
}
