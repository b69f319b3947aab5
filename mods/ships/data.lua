-- Blueprints can be written in RON, part by part. A deck plan is easier to read, so these are made from those.

local deckplan = require("lib/deckplan")

for _, id in ipairs { "cutter", "corvette", "frigate" } do
    local hull = require("hulls/" .. id)
    sunder.define("blueprint", { id = id, style = hull.style, parts = deckplan.parts(hull.plan) })
end
