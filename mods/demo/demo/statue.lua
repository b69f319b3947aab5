-- A statue that falls apart in designed pieces, on a turntable with a motor.

---A capsule between two points in the statue's XY plane.
---@param radius number
---@param x0 number
---@param y0 number
---@param x1 number
---@param y1 number
---@return table piece
local function limb(radius, x0, y0, x1, y1)
    return {
        shape = { capsule = { radius, math.sqrt((x1 - x0) ^ 2 + (y1 - y0) ^ 2) } },
        position = { (x0 + x1) / 2, (y0 + y1) / 2, 0 },
        rotation = { roll = math.atan2(x0 - x1, y1 - y0) },
    }
end

---An upright drum of ten sides, flattened from front to back.
---@param y0 number
---@param radius0 number
---@param y1 number
---@param radius1 number
---@return table piece
local function drum(y0, radius0, y1, radius1)
    local points = {}
    for side = 1, 10 do
        local x, z = math.cos(side * math.pi / 5), 0.75 * math.sin(side * math.pi / 5)
        table.insert(points, { x * radius0, (y0 - y1) / 2, z * radius0 })
        table.insert(points, { x * radius1, (y1 - y0) / 2, z * radius1 })
    end
    return { shape = { hull = points }, position = { 0, (y0 + y1) / 2, 0 } }
end

-- A robed figure who holds up a globe.
local PIECES = {
    drum(-1.2, 0.52, -0.7, 0.41),
    drum(-0.7, 0.41, -0.25, 0.32),
    drum(-0.25, 0.32, 0.2, 0.22),
    drum(0.2, 0.22, 0.72, 0.36),
    { shape = { sphere = 0.19 }, position = { 0, 0.92, 0 } },
    limb(0.1, -0.42, 0.68, -0.62, 1.02),
    limb(0.1, 0.42, 0.68, 0.62, 1.02),
    limb(0.08, -0.62, 1.12, -0.42, 1.5),
    limb(0.08, 0.62, 1.12, 0.42, 1.5),
    { shape = { sphere = 0.38 }, position = { 0, 1.62, 0 }, material = "aluminium", color = "#f0c04a" },
}

---@param foot vector
return function(foot)
    local plinth = sunder.spawn {
        shape = { box = { 1.6, 0.6, 1.6 } }, position = foot + vector.create(0, 0.3, 0), material = "granite",
        static = true,
    }
    local turntable = sunder.spawn {
        name = "turntable", shape = { cylinder = { 0.72, 0.2 } }, position = foot + vector.create(0, 0.7, 0),
        material = "granite", color = "#4a4648",
    }
    sunder.joint { type = "hinge", a = turntable, b = plinth, motor = { speed = 0.3, maxForce = 5e3 } }

    local statue = sunder.spawn {
        name = "statue", shape = { cylinder = { 0.42, 2.4 } }, position = foot + vector.create(0, 2, 0),
        material = "marble", mass = 900, toughness = 1200, pieces = PIECES, burst = 2,
    }
    -- It collides as a plain column, and is drawn as the pieces that it will become.
    sunder.look(statue, { hidden = true })
    for index, piece in ipairs(PIECES) do
        sunder.prop(statue.parts[1], "piece" .. index, {
            shape = piece.shape, position = piece.position, rotation = piece.rotation, color = piece.color,
        })
    end

    -- A zone can set any key that a body can. What is knocked into this one drifts down.
    local zone = sunder.zone { position = foot + vector.create(2.2, 2.5, 0), size = { 2.2, 5, 3 } }
    sunder.set(zone, "gravity", { 0, -1.62, 0 })
    sunder.hud("zone", "Moon gravity", { at = zone.position + vector.create(0, 2.8, 0), size = 14, color = "#bfe3ff" })
end
