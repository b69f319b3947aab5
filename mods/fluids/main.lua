-- This runs in every scenario and every test. Until a material with a fluid is wounded, it only listens.
local drops = require("lib/drops")
local feel = require("lib/feel")
local fluids = require("lib/fluids")
local state = require("lib/state")
local wounds = require("lib/wounds")

sunder.provide { define = fluids.define, trauma = feel.trauma }

---Runs only while something bleeds, flies or shakes.
---@param e sunder.TickEvent
local function advance(e)
    local bleeding = wounds.advance(e.tick)
    local flying = drops.advance(e.tick)
    local shaking = feel.advance()
    if state.ticking and not (bleeding or flying or shaking) then
        state.ticking:cancel()
        state.ticking = nil
    end
end
sunder.task("advance", advance)

---@param e sunder.WoundEvent
local function open(e)
    local fluid = fluids.inside(e.material)
    if not fluid then return end
    wounds.open(e, fluid)
    sunder.storage.state = state
    state.ticking = state.ticking or sunder.on("tick", "advance")
end

-- With a filter, the wounds of dry materials never reach Lua.
for _, material in ipairs(fluids.wetMaterials()) do sunder.on("wound", { material = material }, open) end
