-- The tower, its neighbours and the marked plot.
local build = require("base:lib/build")

local BAY, COLUMN, CLEAR, SLAB, STOREYS = 3.6, 0.3, 2.8, 0.24, 7
local ROWS = { "A", "B", "C" }
local TILES = 7

local site = {
    ---The plot on the ground, along X and Z.
    LOW = vector.create(-7, 0, -8), HIGH = vector.create(31, 0, 8),
    HEIGHT = STOREYS * (CLEAR + SLAB),
}

---The ground floor's columns are named: A to C toward the open end of the plot, and 1 to 3 across it.
---Columns and slabs are hard to crush, so the tower leans toward the charges and does not just sink where it stands.
---@param parts table[]
---@param storey integer from 0
local function addStorey(parts, storey)
    local floor, tile = SLAB + storey * (CLEAR + SLAB), BAY / 3
    for row, letter in ipairs(ROWS) do
        for line = 1, 3 do
            table.insert(parts, {
                name = storey == 0 and letter .. line or nil, shape = { box = { COLUMN, CLEAR, COLUMN } },
                position = { (row - 2) * BAY, floor + CLEAR / 2, (line - 2) * BAY }, toughness = 3e6,
            })
        end
    end
    for i = 1, TILES do
        for j = 1, TILES do
            local x, z = (i - 4) * tile, (j - 4) * tile
            table.insert(parts, {
                shape = { box = { tile, SLAB, tile } }, position = { x, floor + CLEAR + SLAB / 2, z }, strength = 40e6,
            })
            local onSide, onEnd = j == 1 or j == TILES, i == 1 or i == TILES
            if onSide and i % 3 ~= 1 or onEnd and j % 3 ~= 1 then
                table.insert(parts, {
                    shape = { box = { tile, 1, 0.2 } }, position = { x, floor + CLEAR + SLAB + 0.5, z },
                    rotation = { yaw = onEnd and math.pi / 2 or 0 }, material = "infill", strength = 150e3,
                })
            end
        end
    end
end

---@param name string?
---@param size vector
---@param foot vector the middle of its base
---@param color string
---@return sunder.Body
local function fixture(name, size, foot, color)
    return sunder.spawn {
        name = name, shape = { box = size }, position = foot + vector.create(0, size.y / 2, 0), static = true,
        invulnerable = true, material = "concrete", color = color,
    }
end

---@param foot vector
---@param storeys integer
---@param color string
local function neighbour(foot, storeys, color)
    local walls = fixture("neighbour", vector.create(9, 3 * storeys, 7), foot, color).parts[1]
    for storey = 1, storeys do
        for column = -1, 1 do
            local position = { 2.8 * column, 3 * (storey - storeys / 2) - 1.3, 0 }
            local pane = { shape = { box = { 1.4, 1.4, 7.06 } }, position = position, color = "#35505f" }
            sunder.prop(walls, `{storey} {column}`, pane)
        end
    end
end

---@param ground sunder.Body
local function markPlot(ground)
    local middle, size = (site.LOW + site.HIGH) / 2, site.HIGH - site.LOW
    for side = -0.5, 0.5 do
        for axis, line in ipairs({ vector.create(size.x, 0, 0), vector.create(0, 0, size.z) }) do
            sunder.prop(ground.parts[1], side .. " " .. axis, {
                shape = { box = line + vector.create(0.35, 0.04, 0.35) }, color = "#f2c230",
                position = sunder.toLocal(ground, middle + (size - line) * side),
            })
        end
    end
end

---@return sunder.Body tower
function site.spawn()
    markPlot(build.ground())
    neighbour(vector.create(-13, 0, 0), 4, "#b98f6c")
    neighbour(vector.create(0, 0, -13), 5, "#c7b9a0")
    neighbour(vector.create(13, 0, -13), 3, "#a9705c")
    neighbour(vector.create(-9, 0, 13), 2, "#9fa8a3")
    local parts = { { name = "raft", shape = { box = { 9, SLAB, 9 } }, position = { 0, SLAB / 2, 0 }, anchored = true } }
    for storey = 0, STOREYS - 1 do
        addStorey(parts, storey)
    end
    return sunder.spawn {
        name = "tower", parts = parts, material = "reinforcedConcrete", bonds = "faces", loadBearing = true,
        bondStrength = 1.25, collapseThreshold = 0, severKick = 0, pieces = 3, maxGenerations = 1, debrisLifetime = math.huge,
    }
end

---Where the tower's matter is now.
---@param tower sunder.Body alive or not
---@return number inside the share of its mass that is over the plot
---@return number down the share that is lower than a third of its height
function site.survey(tower)
    local total, inside, down = 0, 0, 0
    for _, body in ipairs(sunder.bodies()) do
        for _, part in ipairs(body.origin == tower and body.parts or {}) do
            local at, mass = part.position, part.anchored and 0 or part.mass
            total += mass
            inside += at.x > site.LOW.x and at.x < site.HIGH.x and at.z > site.LOW.z and at.z < site.HIGH.z and mass or 0
            down += at.y < site.HEIGHT / 3 and mass or 0
        end
    end
    return inside / total, down / total
end

return site
