-- Open wounds. Each throws its spatter in the tick after it opens, and then bleeds in pulses until it clots.
local drops = require("lib/drops")
local feel = require("lib/feel")
local state = require("lib/state")

local wounds = {}

local MAX_WOUNDS, DROPS_PER_TICK = sunder.setting("maxWounds"), sunder.setting("dropsPerTick")
local FULL_AREA = sunder.setting("fullArea")
-- Faces that are looked at in one tick. Each is compared with every open wound.
local FACES_PER_TICK = 512
-- Faces of one body that open in one tick, the same way and this near, are one wound, m.
local MERGE_REACH = 1

---@class fluids.Wound
---@field fluid fluids.Fluid
---@field part sunder.Part
---@field at vector in the part's frame
---@field normal vector in the part's frame
---@field face number the area of its largest face, which gives it its place, m²
---@field load number the sum of its faces' area × severity, m²
---@field opened integer the tick of its spatter

---The pressure behind a wound, from 0 to 1: half a sine in each pulse, under a line that falls to nothing at the clot.
---@param fluid fluids.Fluid
---@param age integer ticks since it opened
---@return number
function wounds.pressure(fluid, age)
    local phase = age % fluid.period
    if age >= fluid.clot or phase >= fluid.pulse then return 0 end
    return (1 - age / fluid.clot) * math.sin(math.pi * (phase + 0.5) / fluid.pulse)
end

---From 0 to 1. It goes with a wound's width, so that a bullet hole still shows.
---@param load number m²
---@return number
local function weigh(load) return math.min(1, math.sqrt(load / FULL_AREA)) end

---@param wound fluids.Wound
---@return vector at
---@return vector normal
local function place(wound)
    return sunder.toWorld(wound.part, wound.at), sunder.rotate(wound.part.rotation, wound.normal)
end

---@param wound fluids.Wound
---@param e sunder.WoundEvent
---@return boolean
local function adjoins(wound, e)
    if not wound.part.alive or wound.part.body ~= e.part.body then return false end
    local at, normal = place(wound)
    return vector.dot(normal, e.normal) > 0 and vector.magnitude(at - e.at) < MERGE_REACH
end

---@param e sunder.WoundEvent
---@param fluid fluids.Fluid
function wounds.open(e, fluid)
    local open = state.open
    state.faces += 1
    if state.faces > FACES_PER_TICK or not e.part.alive then return end
    local new = {
        fluid = fluid, part = e.part, at = sunder.toLocal(e.part, e.at),
        normal = sunder.unrotate(e.part.rotation, e.normal), face = e.area, load = e.area * e.severity,
        opened = sunder.tick() + 1,
    }
    local weakest, least = nil, new.load
    for index, wound in ipairs(open) do
        if wound.opened == new.opened and wound.fluid.id == fluid.id and adjoins(wound, e) then
            local larger = new.face > wound.face and new or wound
            larger.load = new.load + wound.load
            open[index] = larger
            return
        end
        local left = wound.load * (1 - (new.opened - wound.opened) / math.max(1, wound.fluid.clot))
        if left < least then weakest, least = index, left end
    end
    local slot = #open < MAX_WOUNDS and #open + 1 or weakest
    if slot then open[slot] = new end
end

---@param body sunder.Body
---@param point vector
---@return vector
local function velocityAt(body, point) return body.velocity + vector.cross(body.spin, point - body.center) end

---@param wound fluids.Wound
---@param count integer
local function spatter(wound, count)
    local fluid, body = wound.fluid, wound.part.body
    local at, normal = place(wound)
    local carried = velocityAt(body, at)
    for _ = 1, count do
        local size, speed = drops.sample(fluid, math.random())
        drops.throw(fluid, at, carried + drops.scatter(normal, fluid.cone) * speed, size, body)
    end
end

---One drop of the jet. By Torricelli's law its speed goes with the root of the pressure.
---@param wound fluids.Wound
---@param pressure number
local function bleed(wound, pressure)
    local fluid, body = wound.fluid, wound.part.body
    local at, normal = place(wound)
    local velocity = velocityAt(body, at) + drops.scatter(normal, fluid.jetCone) * (fluid.jet * math.sqrt(pressure))
    local size = math.lerp(fluid.smallest, fluid.largest, weigh(wound.load) * math.sqrt(pressure))
    drops.throw(fluid, at, velocity, size, body)
end

---Throws the spatter of new wounds, which share the tick's drops, and gives how many drops are left.
---@param fresh fluids.Wound[]
---@return integer
local function burst(fresh)
    local left, heaviest = DROPS_PER_TICK, fresh[1]
    for index, wound in ipairs(fresh) do
        local count = math.ceil(math.min(wound.fluid.drops * weigh(wound.load), left / (#fresh - index + 1)))
        spatter(wound, count)
        left -= count
        if wound.load > heaviest.load then heaviest = wound end
    end
    if heaviest then
        local _, normal = place(heaviest)
        sunder.hitStop(feel.blow(weigh(heaviest.load), normal))
    end
    return left
end

---Runs one tick, and tells whether any wound is still open.
---@param tick integer
---@return boolean
function wounds.advance(tick)
    local kept, fresh = {}, {}
    for _, wound in ipairs(state.open) do
        if wound.part.alive and tick - wound.opened <= wound.fluid.clot then
            table.insert(kept, wound)
            if wound.opened == tick then table.insert(fresh, wound) end
        end
    end
    state.open, state.faces = kept, 0

    local left = burst(fresh)
    for _, wound in ipairs(kept) do
        local pressure = tick >= wound.opened and wounds.pressure(wound.fluid, tick - wound.opened) or 0
        if pressure > 0 and left > 0 then
            bleed(wound, pressure)
            left -= 1
        end
    end
    return #kept > 0
end

---@return integer
function wounds.count() return #state.open end

return wounds
