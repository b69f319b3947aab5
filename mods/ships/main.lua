-- Any body with a ship's section in it is a ship, so there is nothing to start here. This file offers other mods
-- the controls: `local ships = sunder.use("ships")`. docs/ships.md describes them.

local envelope = require("lib/envelope")
local orders = require("lib/orders")
local roster = require("lib/roster")
local status = require("lib/status")

sunder.on("destroyed", roster.strikeOff)

---@param body sunder.Body
---@return Ship
local function shipOf(body)
    return roster.get(body) or error("that body is not a ship; a ship is ready once its `spawn` event is delivered", 0)
end

sunder.provide {
    ---@return sunder.Body[]
    list = function()
        local bodies = {}
        for index, ship in ipairs(roster.ships) do bodies[index] = ship.body end
        return bodies
    end,

    ---@param body sunder.Body
    ---@return table?
    status = function(body)
        local ship = roster.get(body)
        return ship and status.of(ship)
    end,

    ---@param body sunder.Body
    ---@return Envelope
    envelope = function(body) return envelope.of(shipOf(body)) end,

    ---@param body sunder.Body
    ---@param given Orders
    order = function(body, given) shipOf(body).orders = orders.check(given) end,
}
