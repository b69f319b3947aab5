-- Weights are welded onto a hanging load until its rod snaps, and it drops onto a sprung table.

local WEIGHT = { box = { 0.8, 0.16, 0.8 } }
local COLORS = { "#c8402f", "#e9e4da" }

---A slider keeps the table level, and a spring holds it up.
---@param frame sunder.Body
---@param foot vector
local function springTable(frame, foot)
    local top = sunder.spawn {
        name = "table", shape = { box = { 1.5, 0.12, 1.5 } }, position = foot + vector.create(0, 1, 0),
        material = "wood", mass = 120,
    }
    sunder.joint { type = "slider", a = top, b = frame, axis = { 0, 1, 0 }, limits = { -0.7, 0.7 } }
    sunder.joint { type = "spring", a = frame, anchorA = foot, b = top, stiffness = 25e3, damping = 600 }
end

---A lantern that swings on a ball joint.
---@param frame sunder.Body
---@param hook vector
local function hangLantern(frame, hook)
    local lantern = sunder.spawn {
        name = "lantern", shape = { capsule = { 0.13, 0.2 } }, position = hook - vector.create(0, 0.3, 0),
        material = "plastic", color = "#ffd98a", velocity = { 0.5, 0, 0.3 },
    }
    sunder.look(lantern, { glow = 3 })
    sunder.joint { type = "ball", a = frame, anchorA = hook, b = lantern, swing = 0.8 }
end

---@param foot vector
return function(foot)
    local frame = sunder.spawn {
        position = foot, material = "paintedSteel", color = "#3d6f8e", bonds = "faces",
        parts = {
            { shape = { box = { 0.2, 4.4, 0.2 } }, position = { -1.1, 2.2, 0 }, anchored = true },
            { shape = { box = { 0.2, 4.4, 0.2 } }, position = { 1.1, 2.2, 0 }, anchored = true },
            { shape = { box = { 3.6, 0.2, 0.2 } }, position = { 0, 4.5, 0 } },
        },
    }
    springTable(frame, foot)
    hangLantern(frame, foot + vector.create(-1.65, 4.4, 0))

    local load = sunder.spawn {
        name = "load", position = foot + vector.create(0, 3.2, 0), material = "steel",
        parts = { { shape = WEIGHT, mass = 75, color = COLORS[1] } },
    }
    -- 40 MPa over 1 cm² holds 4 kN: five weights, but not six.
    local rod = sunder.joint {
        type = "rod", a = frame, anchorA = foot + vector.create(0, 4.4, 0), b = load,
        tensile = 40e6, area = 1e-4, userData = "rod",
    }

    sunder.every(0.8, function()
        if not rod.alive then return end
        local count = #load.parts
        sunder.weld(load, {
            shape = WEIGHT, position = { 0, -0.16 * count, 0 }, material = "steel", mass = 75,
            color = COLORS[count % 2 + 1],
        })
    end)
    sunder.every(0.1, function()
        local text = rod.alive and string.format("%.1f of 4 kN", rod.force / 1000) or "Snapped"
        sunder.hud("rod", text, { at = foot + vector.create(0, 5, 0), size = 14 })
    end)
end
