-- What stands in the ball's way: crates, and a pane of glass.

---A pyramid of the blueprint `crate`, each a little askew.
---@param x number
local function stackCrates(x)
    for row = 0, 3 do
        for column = 0, 3 - row do
            sunder.spawn {
                blueprint = "crate",
                position = { x + 0.92 * (column - (3 - row) / 2), 0.4 + 0.8 * row, 0.2 * math.random() - 0.1 },
                rotation = { yaw = 0.24 * math.random() - 0.12 },
            }
        end
    end
end

---A pane, clamped to its foot by a fixed joint.
---@param x number
local function standPane(x)
    local turn = { yaw = -0.45 }
    local foot = sunder.spawn {
        shape = { box = { 0.3, 0.2, 3 } }, position = { x, 0.1, 0 }, rotation = turn, material = "steel", static = true,
    }
    local pane = sunder.spawn {
        name = "pane", shape = { box = { 0.04, 3.2, 2.8 } }, position = { x, 1.8, 0 }, rotation = turn,
        material = "glass", toughness = 500, pieces = 36, burst = 2.5, maxGenerations = 1,
    }
    sunder.joint { type = "fixed", a = foot, b = pane, anchorA = { x, 0.2, 0 }, maxTorque = 30e3 }
end

return function()
    stackCrates(-1.2)
    standPane(1.7)
end
