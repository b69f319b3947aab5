-- A place and an orientation as four native vectors. Sums on those stay inside Luau, so a section that works every
-- tick uses a frame where a script that runs once would call `sunder.toWorld` or `sunder.rotate`.

---@class Frame
---@field origin vector
---@field x vector
---@field y vector
---@field z vector

local frame = {}

local X, Y, Z = vector.create(1, 0, 0), vector.create(0, 1, 0), vector.create(0, 0, 1)

---@type Frame
frame.IDENTITY = { origin = vector.zero, x = X, y = Y, z = Z }

---@param origin vector
---@param axis vector A quaternion's first three numbers.
---@param w number Its fourth.
---@return Frame
local function fromQuaternion(origin, axis, w)
    local twice, own = axis * 2, 2 * w * w - 1
    return {
        origin = origin,
        x = X * own + twice * axis.x + vector.cross(twice, X) * w,
        y = Y * own + twice * axis.y + vector.cross(twice, Y) * w,
        z = Z * own + twice * axis.z + vector.cross(twice, Z) * w,
    }
end

---@param origin vector
---@param rotation sunder.Rotation|number[] A quaternion.
---@return Frame
function frame.new(origin, rotation)
    return fromQuaternion(origin, vector.create(rotation[1], rotation[2], rotation[3]), rotation[4])
end

---@param origin vector
---@param axis vector A unit vector.
---@param angle number
---@return Frame
function frame.turned(origin, axis, angle)
    return fromQuaternion(origin, axis * math.sin(angle / 2), math.cos(angle / 2))
end

---Where a part sits in its body's frame.
---@param part sunder.Part
---@return Frame
function frame.seat(part)
    local x, y, z, w = table.unpack(part.body.rotation)
    return frame.new(part.offset, sunder.compose({ -x, -y, -z, w }, part.rotation))
end

---@param f Frame
---@param direction vector In the frame.
---@return vector outside
function frame.rotate(f, direction)
    return f.x * direction.x + f.y * direction.y + f.z * direction.z
end

---@param f Frame
---@param direction vector Outside the frame.
---@return vector inside
function frame.unrotate(f, direction)
    return vector.create(vector.dot(f.x, direction), vector.dot(f.y, direction), vector.dot(f.z, direction))
end

---@param f Frame
---@param point vector In the frame.
---@return vector outside
function frame.point(f, point)
    return f.origin + frame.rotate(f, point)
end

---@param outer Frame
---@param inner Frame Measured in `outer`.
---@return Frame inner Measured outside it.
function frame.compose(outer, inner)
    local rotate = frame.rotate
    local origin = outer.origin + rotate(outer, inner.origin)
    return { origin = origin, x = rotate(outer, inner.x), y = rotate(outer, inner.y), z = rotate(outer, inner.z) }
end

return frame
