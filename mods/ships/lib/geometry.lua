-- Vector sums that the `vector` library lacks.

local geometry = {}

geometry.FORWARD = vector.create(0, 0, -1)
geometry.UP = vector.create(0, 1, 0)
geometry.RIGHT = vector.create(1, 0, 0)

---@param v any A vector, or a list of three numbers.
---@return any v With a list made into a vector.
function geometry.vector(v)
    return type(v) == "table" and vector.create(v[1] or v.x, v[2] or v.y, v[3] or v.z) or v
end

---@param v vector
---@return vector unit Zero if `v` is.
function geometry.direction(v)
    local length = vector.magnitude(v)
    return length > 1e-9 and v / length or vector.zero
end

---@param v vector
---@param most number
---@return vector
function geometry.limit(v, most)
    local length = vector.magnitude(v)
    return length > most and v * (most / length) or v
end

---The shortest turn from one direction to another, as its axis times its angle.
---@param from vector A unit vector.
---@param to vector
---@param fallback vector The axis to use when they are opposite.
---@return vector
function geometry.turn(from, to, fallback)
    local axis = vector.cross(from, to)
    local sine = vector.magnitude(axis)
    return (sine > 1e-6 and axis / sine or fallback) * math.atan2(sine, vector.dot(from, to))
end

---Where to aim so that a round meets a target that holds its course: the first t with |offset + velocity t| = speed t.
---@param offset vector From the gun to the target.
---@param velocity vector The target's, less the gun's.
---@param speed number The round's.
---@return vector? offset Nil if the round can never catch it.
---@return number? seconds
function geometry.lead(offset, velocity, speed)
    local range2, opening = vector.dot(offset, offset), vector.dot(offset, velocity)
    local discriminant = opening * opening + (speed * speed - vector.dot(velocity, velocity)) * range2
    if discriminant < 0 or math.sqrt(discriminant) <= opening then return nil, nil end
    local seconds = range2 / (math.sqrt(discriminant) - opening)
    return offset + velocity * seconds, seconds
end

return geometry
