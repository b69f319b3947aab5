-- Blocks are set down on the middle of a truss, one by one, until something gives.
local truss = require("bridge/truss")

-- A block's side and height, m, and the seconds between blocks.
local BLOCK, THICK, INTERVAL = 1.25, 0.45, 0.4
local RIVER = -7
-- Where the blocks of one layer stand, along and across the bridge, in blocks.
local LAYER = { { 0, 1 }, { 0, -1 }, { 2, 1 }, { -2, -1 }, { -2, 1 }, { 2, -1 } }
local HOW = { buckling = "buckled", tension = "tore", crushing = "was crushed", shear = "sheared" }

local state = sunder.keep("bridge", { blocks = 0, tonnes = 0 })

---@param size number[]
---@param position number[]
---@param color string
local function scenery(size, position, color)
    sunder.spawn {
        shape = { box = size }, position = position, static = true, invulnerable = true, material = "concrete", color = color,
    }
end

sunder.spawn {
    shape = { box = { 400, 2, 1200 } }, position = { 0, RIVER - 1, 0 }, static = true, invulnerable = true, material = "river",
}
for side = -1, 1, 2 do
    local edge = truss.PANELS * truss.PANEL / 2
    scenery({ 1.5, -RIVER - 0.26, truss.WIDTH + 2 }, { side * (edge + 0.25), (RIVER - 0.26) / 2, 0 }, "#a8a59b")
    scenery({ 600, truss.DECK - RIVER, 1200 }, { side * (edge + 301), (truss.DECK + RIVER) / 2, 0 }, "#77825f")
end
local bridge = sunder.spawn { name = "bridge", blueprint = "trussBridge" }

sunder.every(INTERVAL, function()
    if state.failure then return end
    local slot, layer = LAYER[state.blocks % #LAYER + 1], state.blocks // #LAYER
    local block = sunder.spawn {
        name = "block", shape = { box = { BLOCK, THICK, BLOCK } }, material = "steel", color = "#8a5a3c",
        position = { slot[1] * 0.52 * BLOCK, truss.DECK + (layer + 0.5) * THICK, slot[2] * 0.52 * BLOCK },
    }
    state.blocks += 1
    state.tonnes += block.mass / 1000
end)

sunder.every(0.1, function()
    if state.failure or not bridge.alive then return end
    sunder.hud("load", string.format("%.0f t on the deck", state.tonnes), { size = 26 })
    sunder.hud("share", string.format("The worst member is at %.0f%% of its limit", 100 * (bridge.load or 0)))
end)

sunder.on("bondBreak", function(e)
    if state.failure or not HOW[e.mode] then return end
    local member = e.bond.a.name == "gusset" and e.bond.b or e.bond.a
    state.failure = string.format("Under %.0f t, a %s %s", state.tonnes, member.name, HOW[e.mode])
    sunder.hud("share", state.failure)
    sunder.emit("bridgeFailed", { tonnes = state.tonnes, member = member.name, mode = e.mode })
end)

sunder.hud("help", "Click a member to weaken it. F3 switches the heat map.", { anchor = "bottom", size = 16 })
