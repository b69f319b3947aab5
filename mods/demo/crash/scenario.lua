-- No rule here knows one ground from another: the three crashes differ only in a material.
local SPEED = 60 -- m/s
local GROUNDS = { "sand", "soil", "granite" }
local SINKS = { "plastic", "separation", "fragments", "excavation", "refused" }
local COLORS = { "#ff8a3c", "#f2d349", "#4fc3f7", "#8bd45a", "#e5484d" }
local LENGTH = 7.5 -- of a bar that holds all the energy, m

require("base:lib/build").ground(nil, nil, -4)
local board = sunder.spawn { shape = { box = { 27, 5, 0.1 } }, position = { 0, 5, -5 }, static = true, color = "#20252c" }

---Draws one body's ledger as a bar, and keeps it up to date.
---@param body sunder.Body
---@param label string
---@param left vector where the bar starts, on the board
---@param budget number the joules of a full bar
local function chart(body, label, left, budget)
    local sums = sunder.keep(body.name .. "Ledger", { 0, 0, 0, 0, 0 })
    sunder.on("impact", { body = body }, function(e)
        local total = 0
        for i, sink in ipairs(SINKS) do
            sums[i] += e[sink]
            local from, length = LENGTH * total / budget, LENGTH * sums[i] / budget
            total += sums[i]
            if length > 0.01 then
                sunder.prop(board.parts[1], body.name .. sink, {
                    shape = { box = { length, 0.55, 0.1 } }, position = left + vector.create(from + length / 2, 0, 0.1),
                    color = COLORS[i], glow = 0.6,
                })
            end
        end
        local at = board.position + left + vector.create(LENGTH / 2, 0.55, 0.1)
        sunder.hud(body.name, string.format("%s: %.2f MJ", label, total / 1e6), { at = at, size = 16 })
    end)
end

for i, material in ipairs(GROUNDS) do
    local x = 9 * (i - 2)
    local ground = sunder.spawn {
        name = material, material = material, model = "energy", static = true, position = { x, -2, 0 },
        solid = { shape = { box = { 8.8, 4, 8.8 } }, cell = 0.2 }, damageEffects = {},
    }
    local hull = sunder.spawn {
        name = material .. "Hull", blueprint = "crashHull", position = { x, 33, 0 }, velocity = { 0, -SPEED, 0 },
    }
    local budget = hull.mass * (SPEED ^ 2 / 2 + 9.81 * hull.position.y)
    chart(hull, "hull", vector.create(x - LENGTH / 2, 0.5, 0), budget)
    chart(ground, material, vector.create(x - LENGTH / 2, -1.9, 0), budget)
end

for i, sink in ipairs(SINKS) do sunder.hud(sink, sink, { anchor = "topRight", color = COLORS[i] }) end
