local common = require("lib/common")

require("lib/tool") {
    id = "erase", label = "Erase", hint = "Click to remove something without a trace.",
    options = {
        { id = "body", label = "A whole body" },
        { id = "part", label = "One part" },
        { id = "debris", label = "All debris" },
    },
    press = function(use)
        local hit = common.target(use)
        if use.option == "debris" then
            for _, body in ipairs(sunder.bodies()) do
                if body.debris then sunder.despawn(body) end
            end
        elseif hit then
            sunder.despawn(use.option == "part" and hit.part or hit.body)
        end
    end,
}
