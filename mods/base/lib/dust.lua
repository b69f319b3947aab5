-- The dust that masonry, rock and soil raise when they break or are struck hard.
local bursts = require("lib/bursts")

local dust = {}

-- In this many ticks a place raises one cloud, and the world this many of each size.
local PERIOD, CLOUDS = 20, 10
-- The least impact that raises a cloud, J, and that cloud's radius, m. The radius goes with the cube root.
local ENERGY, RADIUS = 8e3, 0.7
-- The radius of the greatest cloud, m.
local WIDEST = 8

local dusty, state = {}, sunder.keep("dust", { raised = {}, period = -1 })

---Whether a material crumbles: it is dull, and far weaker in tension than in compression.
---@param id string
---@return boolean
local function isDusty(id)
    if dusty[id] == nil then
        local it = sunder.definition("material", id) or {}
        dusty[id] = (it.compressive or 0) > 2 * (it.tensile or 0) and (it.roughness or 1) > 0.2
    end
    return dusty[id]
end

---Raises a cloud, unless there is a fresh one of its size there or the event has nothing that crumbles.
---@generic E
---@param e E
---@param point vector
---@param radius number m
---@param crumbles fun(e: E): boolean asked last, as it costs the most
local function raise(e, point, radius, crumbles)
    local now = sunder.tick() // PERIOD
    if now ~= state.period then state.raised, state.period = {}, now end
    local raised = state.raised
    radius = math.clamp(radius, 0.1, WIDEST)
    local size = math.round(math.log(radius, 3))
    if (raised[size] or 0) >= CLOUDS then return end
    local place = `{size} {vector.floor(point / (2 * 3 ^ size))}`
    if raised[place] or not crumbles(e) then return end
    raised[size], raised[place] = (raised[size] or 0) + 1, true
    bursts.cloud(point, radius)
end

---@param e sunder.BreakEvent
---@return boolean
local function brokeDusty(e)
    return isDusty(e.part.material)
end

---@param e sunder.ContactEvent
---@return boolean
local function struckDusty(e)
    -- From a little to either side, since the point lies on both surfaces.
    for side = -1, 1, 2 do
        local found = sunder.raycast(e.point + e.normal * (0.05 * side), e.normal * side, 0.3)
        if found and isDusty(found.part.material) then return true end
    end
    return false
end

---@param e sunder.BreakEvent
function dust.broke(e)
    local size = e.part.size
    raise(e, e.point, 1.6 * (size.x * size.y * size.z) ^ (1 / 3), brokeDusty)
end

---@param e sunder.ContactEvent
function dust.struck(e)
    local energy = e.impulse * e.speed / 2
    if energy >= ENERGY then raise(e, e.point, RADIUS * (energy / ENERGY) ^ (1 / 3), struckDusty) end
end

return dust
