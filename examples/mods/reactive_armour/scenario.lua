require("base:lib/build").ground()

local parts = {}
for z = -2, 2 do
    table.insert(parts, { shape = { box = { 1, 0.5, 1 } }, position = { 0, 0.25, z }, anchored = true })
    table.insert(parts, { section = "block", position = { 0, 1, z } })
    table.insert(parts, { section = "reactiveTile", position = { -0.575, 1, z } })
end
sunder.spawn { name = "wall", parts = parts, material = "granite" }

-- Two passes along the wall: the first strips the tiles, and the second finds bare blocks.
for shot = 0, 9 do
    sunder.after(0.5 * (shot + 1), function()
        sunder.fire { position = { -10, 1.05, shot % 5 - 2 }, velocity = { 100, 0, 0 }, kind = "kinetic", damage = 500 }
    end)
end
