-- A ship's state as plain data, for the HUD and for other mods.

local status = {}

---@param weapons Unit[]
---@return {count: integer, rounds: number, capacity: number, reload: number}
local function ammunition(weapons)
    local total = { count = #weapons, rounds = 0, capacity = 0, reload = 0 }
    for _, weapon in ipairs(weapons) do
        total.rounds = total.rounds + weapon.magazine.rounds
        total.capacity = total.capacity + weapon.magazine.capacity
        total.reload = math.max(total.reload, weapon.magazine:progress())
    end
    return total
end

---@param ship Ship
---@return table
function status.of(ship)
    return {
        side = ship.side,
        neutralized = ship.neutralized,
        -- The maximum is pinned at what the ship was built with, so losing a section never raises this.
        health = sunder.health(ship.body) / ship.body.maxHealth,
        target = ship.orders.target,
        round = ship.turrets[1] and ship.turrets[1].loaded,
        controllers = #ship.controllers,
        thrusters = #ship.thrusters,
        guns = ammunition(ship.turrets),
        torpedoes = ammunition(ship.bays),
    }
end

return status
