-- A controller lends the ship its torque. It has no work of its own: lib/helm.lua steers with all of them at once.

local roster = require("lib/roster")

---@param part sunder.Part
---@param params table
---@return sunder.Callbacks
return function(part, params)
    local ship, unit = roster.fit("controllers", part, params)
    return roster.callbacks(ship, unit)
end
