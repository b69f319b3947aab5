-- All that changes. It enters `sunder.storage` with the first wound, so that a world with none has nothing of this mod.

---@class fluids.State
---@field open fluids.Wound[]
---@field faces integer looked at in this tick
---@field due table<integer, table[]> stains to come, by the tick in which their drop lands
---@field blow {tick: integer, trauma: number, normal: vector} the last
---@field ticking sunder.Subscription?

---@type fluids.State
local state = sunder.storage.state
    or { open = {}, faces = 0, due = {}, blow = { tick = 0, trauma = 0, normal = vector.zero } }

return state
