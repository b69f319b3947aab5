-- Orders are all that a pilot can do to a ship. Sections read them, and they stand until they are replaced.

local geometry = require("lib/geometry")

---@class Orders
---@field throttle? number From 0 to 1.
---@field heading? vector The way to point the nose, in the world.
---@field turn? vector With no heading: pitch, yaw and roll, each from -1 to 1. With neither, the ship stops turning.
---@field target? sunder.Body What turrets track and torpedoes lock on to.
---@field point? vector With no target: where turrets aim and torpedoes go off.
---@field guns? boolean Fire when on target.
---@field defend? boolean Shoot at hostile torpedoes that come near.
---@field torpedoes? boolean Launch when a bay is ready.
---@field round? "kinetic"|"pierce" What the turrets load.

local orders = {}

local TYPES = {
    throttle = "number",
    heading = "vector",
    turn = "vector",
    target = "userdata",
    point = "vector",
    guns = "boolean",
    defend = "boolean",
    torpedoes = "boolean",
    round = "string",
}

---Copies another mod's orders, so that a mistake is reported at its call and not later, inside a section.
---@param given table
---@return Orders
function orders.check(given)
    local checked = {}
    for key, value in pairs(given) do
        local wanted = TYPES[key]
            or error(("there is no order `%s`; docs/ships.md lists them"):format(tostring(key)), 0)
        if wanted == "vector" then value = geometry.vector(value) end
        if type(value) ~= wanted then error(("the order `%s` must be a %s"):format(key, wanted), 0) end
        checked[key] = value
    end
    if checked.round and checked.round ~= "kinetic" and checked.round ~= "pierce" then
        error('the order `round` must be "kinetic" or "pierce"', 0)
    end
    return checked
end

return orders
