-- A bay launches a torpedo as a body of its own, and tells it through `userData` what the ship was locked on to.

local Magazine = require("lib/magazine")
local geometry = require("lib/geometry")
local roster = require("lib/roster")

local TUBE = { cylinder = { 0.42, 0.5 } }
local MOUTH = { cylinder = { 0.3, 0.52 } }

---@param part sunder.Part
---@param params table
---@param unit Unit
---@return sunder.Callbacks
return function(part, params, unit)
    local ship, isNew = roster.fit("bays", part, params, unit)
    if isNew then unit.magazine, unit.wait = Magazine.new(params.magazine), 0 end
    local magazine = setmetatable(unit.magazine, Magazine)

    local bow, along = { 0, 0, -part.size.z / 2 - 0.25 }, { pitch = math.pi / 2 }
    sunder.prop(part, "tube", { shape = TUBE, position = bow, rotation = along, color = "#8a929c" })
    sunder.prop(part, "mouth", { shape = MOUTH, position = bow, rotation = along, color = "#15171a" })

    local function launch()
        local orders, body, rotation = ship.orders, ship.body, part.rotation
        local forward = sunder.rotate(rotation, geometry.FORWARD)
        local position = part.position + forward * params.clearance
        local target = orders.target and orders.target.alive and orders.target or nil
        sunder.spawn {
            blueprint = params.torpedo,
            position = position,
            rotation = rotation,
            velocity = body.velocity + vector.cross(body.spin, position - body.center) + forward * params.launchSpeed,
            userData = { side = ship.side, launcher = body, target = target, point = orders.point },
        }
    end

    ---@param dt number
    local function work(dt)
        unit.wait -= dt
        if ship.orders.torpedoes and unit.wait <= 0 and magazine:take() then
            unit.wait = params.interval
            launch()
        end
        magazine:tick(dt)
    end

    return roster.callbacks(ship, unit, work)
end
