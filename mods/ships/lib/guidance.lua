-- How a torpedo steers. These are sums on vectors, and touch nothing in the world.

local geometry = require("lib/geometry")

local guidance = {}

-- How fast an error in speed or in course is closed, 1/s.
local RESPONSE = 3
-- With its target further off its course than this cosine, a torpedo just turns toward it.
local PURSUIT = 0.5

---Proportional navigation: turn the course `navigation` times as fast as the line of sight turns.
---@param offset vector From the torpedo to its target.
---@param velocity vector The torpedo's.
---@param targetVelocity vector
---@param params table
---@return vector acceleration
function guidance.steer(offset, velocity, targetVelocity, params)
    local sight, course = geometry.direction(offset), geometry.direction(velocity)
    if vector.dot(sight, course) < PURSUIT then return (sight * params.speed - velocity) * RESPONSE end
    local sightRate = vector.cross(offset, targetVelocity - velocity) / vector.dot(offset, offset)
    local throttle = course * ((params.speed - vector.magnitude(velocity)) * RESPONSE)
    return vector.cross(sightRate, velocity) * params.navigation + throttle
end

---The share of its weave that a torpedo keeps: all of it far out, none for the last dash.
---@param distance number
---@param params table
---@return number
function guidance.weaveShare(distance, params)
    local weave = params.weave
    return math.clamp((distance / params.radius - weave.none) / math.max(weave.full - weave.none, 1e-6), 0, 1)
end

---The pull that bends a course into a corkscrew, which spoils a gun's lead.
---@param offset vector From the torpedo to its target.
---@param phase number Radians round the corkscrew.
---@param params table
---@return vector acceleration
function guidance.weave(offset, phase, params)
    local sight, weave = geometry.direction(offset), params.weave
    local side = geometry.direction(vector.cross(sight, math.abs(sight.y) < 0.9 and geometry.UP or geometry.RIGHT))
    local pull = weave.radius * weave.rate ^ 2 * guidance.weaveShare(vector.magnitude(offset), params)
    return (side * math.cos(phase) + vector.cross(sight, side) * math.sin(phase)) * pull
end

return guidance
