-- A damage model only answers what a hit costs and how much of it goes on. It runs inside the hit.

-- Hit points of a round that set a tile off.
local TRIGGER = 25

---@param hit sunder.BeforeDamageEvent
---@return number cost hit points that come off the tile
---@return number? left the share of the hit that goes on
return function(hit)
    local isRound = hit.kind == "kinetic" or hit.kind == "pierce"
    if not isRound then return hit.amount end
    if hit.amount < TRIGGER then return 0, 0 end
    return sunder.health(hit.part), 0
end
