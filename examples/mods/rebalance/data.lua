-- This runs after the mod's RON, and can make definitions in a loop.
for grade, id in ipairs { "lightBeam", "mediumBeam", "heavyBeam" } do
    sunder.define("section", { id = id, extends = "beam", health = 150 * grade })
end
