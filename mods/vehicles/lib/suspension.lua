-- Places a hub's tyre, and sizes its spring for the load that it carries. Points are in the vehicle's own axes:
-- those of its body, turned so that -Z is ahead.
local hoist = require("lib/hoist")

---@class vehicles.Wheel: vehicles.Section
---@field joint sunder.Joint
---@field tyre sunder.Body
---@field position vector of the tyre's centre, at rest
---@field radius number m
---@field load number the mass that it carries, kg
---@field driveShare number of the engines' torque
---@field brakeTorque number N·m
---@field isSteered boolean

---@class vehicles.Survey
---@field hubs vector[]
---@field middle vector the mean of the hubs
---@field center vector of mass
---@field mass number kg
---@field driven integer how many hubs are
---@field hasCrane boolean

local suspension = {}

-- Springs are sized for Earth, m/s².
local GRAVITY = 9.81
local UP = vector.create(0, 1, 0)
-- kg/m³, which makes a car's wheel weigh 24 kg.
local TYRE_DENSITY = 230
-- A much lighter tyre is pressed into the ground by its load.
local LEAST_TYRE_SHARE = 0.04
-- Braking moves load to the front, so the brakes there are stronger by this share, and those behind weaker.
local BRAKE_BIAS = 0.45

---@param vehicle vehicles.Vehicle
---@return vehicles.Survey
local function survey(vehicle)
    local body, turn = vehicle.body, { yaw = vehicle.yaw }
    local hubs, sum, driven, hasCrane = {}, vector.zero, 0, false
    local mass, moment = body.mass, sunder.toLocal(body, body.center) * body.mass
    for _, part in ipairs(body.parts) do
        local behavior = part.behavior
        if behavior == "wheel" then
            table.insert(hubs, sunder.unrotate(turn, part.offset))
            sum += hubs[#hubs]
            if part.params.driven then driven += 1 end
        elseif behavior == "crane" then
            local carried, center = hoist.weigh(part.params)
            mass, hasCrane = mass + carried, true
            moment += (part.offset + sunder.rotate(turn, center)) * carried
        end
    end
    local center = sunder.unrotate(turn, moment / mass)
    return { hubs = hubs, middle = sum / #hubs, center = center, mass = mass, driven = driven, hasCrane = hasCrane }
end

---The mass on a hub, kg. Loads that vary linearly along and across the vehicle balance it, so it stands level.
---@param all vehicles.Survey
---@param hub vector
---@return number
local function loadOn(all, hub)
    local spread, even = vector.one * 0.01, 1 / #all.hubs
    for _, other in ipairs(all.hubs) do spread += (other - all.middle) * (other - all.middle) end
    local extra = (all.center - all.middle) * (hub - all.middle) / spread
    return all.mass * math.clamp(even + extra.x + extra.z, even / 4, 1)
end

---Raises a vehicle that was spawned flush with the ground, so that a tyre has room under it.
---@param vehicle vehicles.Vehicle
---@param from vector a point in the world above the tyre
---@param depth number how far below that the tyre reaches, m
local function makeRoom(vehicle, from, depth)
    local bodies, up = { vehicle.body, table.unpack(vehicle.attached) }, sunder.rotate(vehicle.body.rotation, UP)
    local hit = not vehicle.body.static and sunder.raycast(from, -up, depth, { ignore = bodies })
    if not hit or hit.distance == 0 then return end
    for _, body in ipairs(bodies) do
        if body.alive then body.position += up * (depth - hit.distance) end
    end
end

---@param tyre sunder.Body
---@param radius number
---@param width number
local function drawRim(tyre, radius, width)
    local part = tyre.parts[1]
    sunder.prop(part, "rim", { shape = { cylinder = { 0.62 * radius, width + 0.01 } }, color = "#555a62" })
    for index = 1, 3 do
        local spoke = { shape = { box = { 1.2 * radius, width + 0.03, 0.16 * radius } }, color = "#d5d9df" }
        spoke.rotation = { yaw = index * math.pi / 3 }
        sunder.prop(part, "spoke" .. index, spoke)
    end
end

---Spawns a hub's tyre and the joint to it.
---@param wheel vehicles.Wheel
---@return vehicles.Survey
function suspension.build(wheel)
    local vehicle, part, params = wheel.vehicle, wheel.part, wheel.params
    local body, turn, all = vehicle.body, { yaw = vehicle.yaw }, survey(vehicle)
    local hub, radius, width = sunder.unrotate(turn, part.offset), params.radius, params.width
    local across, isFront = hub.x - all.middle.x, hub.z < all.middle.z - 0.05
    local side = math.abs(across) > 0.05 and math.sign(across) or 0
    local height = math.min(hub.y, body.bounds.min.y - params.clearance + radius)

    wheel.position = vector.create(hub.x + side * (part.size.x + width) / 2, height, hub.z)
    wheel.radius, wheel.load = radius, loadOn(all, hub)
    wheel.driveShare = params.driven and 1 / all.driven or 0
    wheel.brakeTorque = params.braking * radius * (wheel.load + (isFront and 1 or -1) * BRAKE_BIAS * wheel.load)
    wheel.isSteered = params.steered or params.steered == nil and isFront

    -- A spring is slack where it is made, so the tyre starts lower than it rests by the spring's sag.
    local omega = 2 * math.pi * params.frequency
    local sag, rest = GRAVITY / omega ^ 2, sunder.rotate(turn, wheel.position)
    makeRoom(vehicle, sunder.toWorld(body, rest + UP * (hub.y - height)), hub.y - height + sag + radius)
    local position, rotation = sunder.toWorld(body, rest - UP * sag), sunder.compose(body.rotation, turn)
    local axle = sunder.rotate(rotation, { 1, 0, 0 })
    local rolling = vector.dot(body.velocity, sunder.rotate(body.rotation, vehicle.ahead)) / radius
    local tyre = sunder.spawn {
        shape = { cylinder = { radius, width } }, material = "tyre", layer = "tyre", ignores = { "tyre" },
        mass = math.max(TYRE_DENSITY * math.pi * radius ^ 2 * width, LEAST_TYRE_SHARE * wheel.load),
        position = position, rotation = sunder.compose(rotation, { roll = math.pi / 2 }),
        velocity = body.velocity + vector.cross(body.spin, position - body.center), spin = body.spin - axle * rolling,
    }
    wheel.tyre = tyre
    table.insert(vehicle.attached, tyre)
    drawRim(tyre, radius, width)
    wheel.joint = sunder.joint {
        type = "wheel", a = part, b = tyre, axis = axle, limits = { -0.02, 2.5 * sag }, hidden = true,
        stiffness = wheel.load * omega ^ 2, damping = 2 * params.damping * wheel.load * omega,
        maxForce = params.strength * GRAVITY * math.max(wheel.load, all.mass / #all.hubs),
    }
    if hub.y - height > radius / 2 then
        local middle = sunder.toWorld(body, part.offset - UP * (hub.y - height) / 2)
        local strut = { shape = { cylinder = { 0.06, hub.y - height } }, position = sunder.toLocal(part, middle) }
        local own = part.rotation
        strut.rotation = sunder.compose({ -own.x, -own.y, -own.z, own.w }, body.rotation)
        sunder.prop(part, "strut", strut)
    end
    return all
end

return suspension
