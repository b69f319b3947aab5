-- A controller lends the ship its torque. It has no work of its own: lib/helm.lua steers with all of them at once.

local roster = require("lib/roster")

---@param part sunder.Part
---@param params table
---@param unit Unit
---@return sunder.Callbacks
return function(part, params, unit)
    local ship = roster.fit("controllers", part, params, unit)
    return roster.callbacks(ship, unit)
end
