-- Trauma, camera shake and hit-stop. All three follow from the last blow and the tick; nothing is random.
local state = require("lib/state")

local feel = {}

local SHAKE, PERIOD = sunder.setting("shake"), sunder.setting("shakePeriod")
local FADE, HIT_STOP = sunder.setting("traumaTicks"), sunder.setting("hitStop")

local last = state.blow

---From 0 to 1. Blows add to it, and it falls at a steady rate.
---@return number
function feel.trauma() return math.max(0, last.trauma - (sunder.tick() - last.tick) / FADE) end

---The camera's displacement now: a swing along the last wound's normal, as wide as the square of the trauma.
---@return vector
function feel.offset()
    local swing = math.cos(2 * math.pi * ((sunder.tick() - last.tick) % PERIOD) / PERIOD)
    return last.normal * (SHAKE * feel.trauma() ^ 2 * swing)
end

---Adds a blow, and gives the ticks of hit-stop that it earns. Only what it has over the trauma that is left counts,
---so a burst of fire does not stutter.
---@param weight number from 0 to 1
---@param normal vector
---@return integer
function feel.blow(weight, normal)
    local before = feel.trauma()
    last.tick, last.trauma, last.normal = sunder.tick(), math.min(1, before + weight), normal
    return math.round(HIT_STOP * math.max(0, weight - before))
end

---Shakes the camera, and tells whether any trauma is left.
---@return boolean
function feel.advance()
    if feel.trauma() == 0 then return false end
    sunder.shake(feel.offset())
    return true
end

return feel
