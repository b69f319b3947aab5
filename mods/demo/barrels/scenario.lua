-- A chain reaction. A blast waits for the next tick, so the chain is a queue and never a recursion.
local build = require("base:lib/build")

local COLUMNS, ROWS, SPACING = 40, 25, 1.3

build.ground()
sunder.sky("dusk")

local barrels = {}
for column = 1, COLUMNS do
    for row = 1, ROWS do
        local position = { SPACING * (column - COLUMNS / 2), 0.45, SPACING * (row - ROWS / 2) }
        table.insert(barrels, sunder.spawn { blueprint = "barrel", position = position })
    end
end

-- A timer that names a task runs the latest version of it, also after a reload or an update of the mod.
sunder.task("explode", function(point) sunder.blast { position = point, radius = 2.2, damage = 90 } end)
sunder.task("cookOff", function(barrel) sunder.breakNow(barrel) end)
local state = sunder.keep("barrels", { dented = {}, blasts = 0 })

sunder.on("break", { name = "barrel" }, function(e)
    -- A short fuse, so that the eye can follow the wave. Keep the point: the handle will be dead by then.
    sunder.after(0.03 + 0.1 * math.random(), "explode", e.body.position)
end)

-- Debris can knock a barrel out of every blast's reach, so one that is dented cooks off.
sunder.on("damage", { name = "barrel" }, function(e)
    if state.dented[e.body] then return end
    state.dented[e.body] = true
    sunder.after(1.5, "cookOff", e.body)
end)

sunder.on("blast", function()
    state.blasts += 1
    sunder.hud("count", state.blasts .. " of " .. #barrels)
    if state.blasts == #barrels then sunder.finish("won", "Every barrel went up") end
end)

sunder.after(0.5, function() sunder.breakNow(barrels[ROWS]) end)
