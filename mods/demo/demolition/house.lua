-- A house as one body. Its parts bond wherever their faces touch, and only the footing is anchored.
local build = require("base:lib/build")

local CELL = build.CELL
local WIDTH, DEPTH, COURSES = 6, 4, 12
local FLOOR = 0.2
local EAVES = FLOOR + COURSES * CELL
local X, Z = vector.create(1, 0, 0), vector.create(0, 0, 1)

-- Each is a stretch of the front and back walls (along X) or the end walls (along Z), between two heights.
local OPENINGS = {
    { along = X, from = -0.5, to = 0.5, bottom = 0, top = 2 },
    { along = X, from = -2.25, to = -1.25, bottom = 1, top = 2 },
    { along = X, from = 1.25, to = 2.25, bottom = 1, top = 2 },
    { along = Z, from = -0.5, to = 0.5, bottom = 1, top = 2 },
}

---@param parts table[]
---@param along vector
---@param length number
---@param offset vector from the middle of the house to the middle of this wall
local function addWall(parts, along, length, offset)
    ---@param center vector
    ---@return boolean
    local function isOpen(center)
        local at, height = vector.dot(center, along), center.y - FLOOR
        for _, gap in ipairs(OPENINGS) do
            if gap.along == along and at > gap.from and at < gap.to and height > gap.bottom and height < gap.top then
                return true
            end
        end
        return false
    end

    for row = 0, COURSES - 1 do
        -- The walls take the corners in turn, which locks them together and staggers their joints.
        local cells = length / CELL - ((row % 2 == 0) == (along == X) and 0 or 2)
        local start = offset - along * ((cells - 1) * CELL / 2) + vector.create(0, FLOOR + (row + 0.5) * CELL, 0)
        build.course(parts, start, along, cells, false, isOpen)
    end

    for _, gap in ipairs(OPENINGS) do
        if gap.along == along and gap.bottom > 0 then
            local middle = vector.create(0, FLOOR + (gap.bottom + gap.top) / 2, 0)
            table.insert(parts, {
                section = "pane", position = offset + middle + along * ((gap.from + gap.to) / 2),
                rotation = { yaw = along == X and 0 or math.pi / 2 },
            })
        end
    end
end

---Slates up both slopes, and a boarded gable at each end.
---@param parts table[]
local function addRoof(parts)
    for row = 0, 2 do
        local y, z = EAVES + 0.25 + 0.5 * row, DEPTH / 2 - 0.375 - 0.5 * row
        for side = -1, 1, 2 do
            for x = 0.5 - WIDTH / 2, WIDTH / 2 do
                table.insert(parts, {
                    section = "slates", position = { x, y, side * z }, rotation = { yaw = side > 0 and 0 or math.pi },
                    color = math.random() < 0.5 and "#4d5560" or "#586170",
                })
            end
            local board = {}
            for _, x in ipairs { -0.06, 0.06 } do
                for _, corner in ipairs { { -0.25, z + 0.125 }, { 0.25, z - 0.375 } } do
                    table.insert(board, { x, corner[1], corner[2] })
                    table.insert(board, { x, corner[1], -corner[2] })
                end
            end
            table.insert(parts, {
                shape = { hull = board }, position = { side * (WIDTH - CELL) / 2, y, 0 },
                material = "wood", color = "#e4dccb", toughness = 400,
            })
        end
    end
    for x = 1 - WIDTH / 2, WIDTH / 2, 2 do
        local ridge = {}
        for _, tip in ipairs { -1, 1 } do
            table.insert(ridge, { tip, 0, -0.5 })
            table.insert(ridge, { tip, 0, 0.5 })
            table.insert(ridge, { tip, 0.5, 0 })
        end
        table.insert(parts, {
            section = "slates", shape = { hull = ridge }, position = { x, EAVES + 1.5, 0 }, mass = 120,
        })
    end
end

---@return sunder.Body
return function()
    local parts = {
        {
            name = "footing", shape = { box = { WIDTH + 0.4, FLOOR, DEPTH + 0.4 } }, position = { 0, FLOOR / 2, 0 },
            material = "concrete", anchored = true,
        },
    }
    for side = -1, 1, 2 do
        addWall(parts, X, WIDTH, Z * (side * (DEPTH - CELL) / 2))
        addWall(parts, Z, DEPTH, X * (side * (WIDTH - CELL) / 2))
    end
    addRoof(parts)
    return sunder.spawn {
        name = "house", parts = parts, bonds = "faces",
        pieces = 5, maxGenerations = 1, severKick = 0.6, blastThrow = 22, blastTransmission = 0.9,
    }
end
