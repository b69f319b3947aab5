-- A tree of hinges on a section. Each turns its own -Z as near to a point as its axis, limits and speed allow.

local geometry = require("lib/geometry")

---@class Hinge
---@field def table Its entry in the turret's `joints`.
---@field parent? Hinge
---@field axis vector
---@field side vector Where its -Z points after a quarter turn.
---@field angle number
---@field drawn number The angle at which its props were last posed.
---@field position vector In the section's frame.
---@field rotation sunder.RotationLike In the section's frame.
---@field keys string[] Of its props.

---@class Mount
---@field part sunder.Part
---@field hinges Hinge[]
---@field muzzles {hinge: Hinge, offset: vector}[]
local Mount = {}
Mount.__index = Mount

-- Props are posed again once a hinge has turned this far, rad.
local REDRAW = 0.01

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
        local hinge = { def = def, axis = axis, side = side, angle = angle, drawn = math.huge, keys = {} }
        hinge.parent = def.parent and mount.hinges[def.parent]
        mount.hinges[index] = hinge
        for number, prop in ipairs(def.props) do
            hinge.keys[number] = ("joint%d.%d"):format(index, number)
            sunder.prop(part, hinge.keys[number], { shape = prop.shape, color = prop.color })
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
    for number, prop in ipairs(hinge.def.props) do
        sunder.prop(part, hinge.keys[number], {
            position = hinge.position + sunder.rotate(hinge.rotation, prop.position),
            rotation = sunder.compose(hinge.rotation, prop.rotation),
        })
    end
end

---Turns every hinge for one tick, parents first.
---@param point? vector In the section's frame; nil returns the mount to rest.
---@param dt number
function Mount:track(point, dt)
    local moved, redraw = dt == 0, false
    for _, hinge in ipairs(self.hinges) do
        local parent, position = hinge.parent, hinge.def.position
        if parent then position = parent.position + sunder.rotate(parent.rotation, position) end
        local toward = point and point - position
        if toward and parent then toward = sunder.unrotate(parent.rotation, toward) end
        moved = swing(hinge, toward, dt) or moved
        if moved then
            local turn = sunder.rotation(hinge.axis, hinge.angle)
            hinge.position, hinge.rotation = position, parent and sunder.compose(parent.rotation, turn) or turn
            redraw = redraw or math.abs(hinge.angle - hinge.drawn) > REDRAW
            if redraw then draw(self.part, hinge) end
        end
    end
end

---@param number integer Counts round and round the muzzles.
---@return vector position In the section's frame.
---@return vector direction In the section's frame.
function Mount:muzzle(number)
    local muzzle = self.muzzles[number % #self.muzzles + 1]
    local hinge = muzzle.hinge
    return hinge.position + sunder.rotate(hinge.rotation, muzzle.offset), sunder.rotate(hinge.rotation, geometry.FORWARD)
end

return Mount
