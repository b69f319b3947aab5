-- The curves behind `sparks` and `plume`, for any mod: `require("base:lib/wear")`.
local wear = {}

---How far a part has gone from the level `onset` to destroyed, from 0 to 1.
---@param part sunder.Part
---@param onset number
---@return number? share nil before the onset
local function past(part, onset)
    if part.level <= 0 or part.level < onset then return nil end
    return onset < 1 and (part.level - onset) / (1 - onset) or 1
end

---Seconds between a part's sparks, from `sparksSlowest` at `sparksLevel` down to `sparksFastest`.
---@param part sunder.Part
---@return number? seconds nil if it is too sound to spark
function wear.sparkInterval(part)
    local body = part.body
    local share = past(part, sunder.get(body, "sparksLevel"))
    return share and math.lerp(sunder.get(body, "sparksSlowest"), sunder.get(body, "sparksFastest"), share)
end

---The share of its flame that a part has: 1 up to `plumeLevel`, then down to `plumeFade`.
---A thruster can scale its exhaust by it.
---@param part sunder.Part
---@return number strength
---@return boolean guttering whether it has reached `plumeLevel`
function wear.plumeStrength(part)
    local share = past(part, sunder.get(part.body, "plumeLevel"))
    return math.lerp(1, sunder.get(part.body, "plumeFade"), share or 0), share ~= nil
end

---Where an emitter should sit to show a hit: on the side that was struck, or on top after a heal.
---@param e sunder.DamageEvent|sunder.HealEvent
---@return vector position in the part's frame
---@return vector direction out of the part, in its frame
function wear.site(e)
    local part = e.part
    local out = e.direction and vector.magnitude(e.direction) > 0 and -e.direction or vector.create(0, 1, 0)
    -- A blast's point is the part's centre, and the part may have moved since any hit: find its surface again.
    local from = e.kind ~= "blast" and e.point or part.position + out * vector.magnitude(part.size)
    local at = sunder.closest(part, from) or from
    local position = sunder.toLocal(part, at)
    return position, sunder.toLocal(part, at + out) - position
end

return wear
