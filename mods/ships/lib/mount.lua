-- A tree of hinges on a section. Each turns its own -Z as near to a point as its axis, limits and speed allow.

local frame = require("lib/frame")
local geometry = require("lib/geometry")

---@class Hinge
---@field def table Its entry in the turret's `joints`.
---@field parent? Hinge
---@field axis vector
---@field side vector Where its -Z points after a quarter turn.
---@field angle number
---@field drawn number The angle at which its props were last posed.
---@field frame Frame In the section's frame.
---@field props {key: string, seat: Frame}[]

---@class Mount
---@field part sunder.Part
---@field hinges Hinge[]
---@field muzzles {hinge: Hinge, offset: vector}[]
local Mount = {}
Mount.__index = Mount

-- Props are posed again once a hinge has turned this far, rad.
local REDRAW = 0.02

---@param part sunder.Part
---@param joints table[]
---@return Mount
function Mount.new(part, joints)
    local mount = setmetatable({ part = part, hinges = {}, muzzles = {} }, Mount)
    for index, def in ipairs(joints) do
        assert(not def.parent or def.parent < index, "a turret's joint must be listed after its `parent`")
        local axis = geometry.direction(def.axis)
        local side = geometry.direction(vector.cross(axis, geometry.FORWARD))
        assert(side ~= vector.zero, "the `axis` of a turret's joint must lie across Z")
        local angle = math.clamp(0, def.min or -math.huge, def.max or math.huge)
        local hinge = { def = def, axis = axis, side = side, angle = angle, drawn = math.huge, props = {} }
        hinge.parent = def.parent and mount.hinges[def.parent]
        mount.hinges[index] = hinge
        for number, prop in ipairs(def.props) do
            local key = ("joint%d.%d"):format(index, number)
            hinge.props[number] = { key = key, seat = frame.new(prop.position, prop.rotation) }
            sunder.prop(part, key, { shape = prop.shape, color = prop.color })
        end
        for _, offset in ipairs(def.muzzles) do table.insert(mount.muzzles, { hinge = hinge, offset = offset }) end
    end
    assert(#mount.muzzles > 0, "a turret needs a joint with `muzzles`")
    mount:track(nil, 0)
    return mount
end

---@param hinge Hinge
---@param toward? vector In the frame that the hinge has at rest; nil returns it to rest.
---@param dt number
---@return boolean moved
local function swing(hinge, toward, dt)
    local def = hinge.def
    local wanted = toward and math.atan2(vector.dot(toward, hinge.side), -toward.z) or 0
    local change
    if def.min or def.max then
        change = math.clamp(wanted, def.min or -math.pi, def.max or math.pi) - hinge.angle
    else
        change = (wanted - hinge.angle + math.pi) % (2 * math.pi) - math.pi
    end
    hinge.angle = hinge.angle + math.clamp(change, -def.speed * dt, def.speed * dt)
    return math.abs(change) > 1e-6
end

---@param part sunder.Part
---@param hinge Hinge
local function draw(part, hinge)
    hinge.drawn = hinge.angle
    for _, prop in ipairs(hinge.props) do
        local place = frame.compose(hinge.frame, prop.seat)
        sunder.prop(part, prop.key, { position = place.origin, rotation = sunder.lookAt(-place.z, place.y) })
    end
end

---Turns every hinge for one tick, parents first.
---@param point? vector In the section's frame; nil returns the mount to rest.
---@param dt number
function Mount:track(point, dt)
    local moved, redraw = dt == 0, false
    for _, hinge in ipairs(self.hinges) do
        local base, position = hinge.parent and hinge.parent.frame or frame.IDENTITY, hinge.def.position
        moved = swing(hinge, point and frame.unrotate(base, point - base.origin) - position, dt) or moved
        if moved then
            hinge.frame = frame.compose(base, frame.turned(position, hinge.axis, hinge.angle))
            redraw = redraw or math.abs(hinge.angle - hinge.drawn) > REDRAW
            if redraw then draw(self.part, hinge) end
        end
    end
end

---@param number integer Counts round and round the muzzles.
---@return vector position In the section's frame.
---@return Frame barrel It fires along this frame's -Z.
function Mount:muzzle(number)
    local muzzle = self.muzzles[number % #self.muzzles + 1]
    return frame.point(muzzle.hinge.frame, muzzle.offset), muzzle.hinge.frame
end

return Mount
