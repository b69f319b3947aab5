-- Pieces of a scene, for any mod: `require("base:lib/build")`.
local build = {}

-- The sections `brick` and `halfBrick` are two cells and one cell of this size, m.
local CELL = 0.25
build.CELL = CELL

local SHADES = { "#a04a35", "#ad563b", "#93422f", "#b5623f", "#9a4f3c" }

---Spawns a floor.
---@param size number? metres along each side; 400 if left out
---@param color string?
---@param top number? its height; 0 if left out
---@return sunder.Body
function build.ground(size, color, top)
    size = size or 400
    return sunder.spawn {
        name = "ground", shape = { box = { size, 2, size } }, position = { 0, (top or 0) - 1, 0 }, static = true,
        invulnerable = true, material = "concrete", color = color or "#7c8071",
    }
end

---Adds one course of bricks to a list of parts, in running bond with the courses above and below.
---@param parts table[]
---@param start vector the centre of the first cell
---@param along vector a unit vector along X or Z
---@param cells integer the length, in half bricks
---@param odd boolean whether it starts with a half brick
---@param isOpen (fun(center: vector): boolean)? which cells to leave empty
function build.course(parts, start, along, cells, odd, isOpen)
    ---@param cell integer
    ---@return boolean
    local function filled(cell)
        return cell < cells and not (isOpen and isOpen(start + along * (cell * CELL)))
    end

    local cell = 0
    while cell < cells do
        local whole = (cell % 2 == 1) == odd and filled(cell) and filled(cell + 1)
        if filled(cell) then
            table.insert(parts, {
                section = whole and "brick" or "halfBrick",
                position = start + along * ((whole and cell + 0.5 or cell) * CELL),
                rotation = { yaw = along.x == 0 and math.pi / 2 or 0 },
                color = SHADES[math.random(#SHADES)],
            })
        end
        cell = cell + (whole and 2 or 1)
    end
end

---Spawns a brick wall along X, whose lowest course is anchored.
---@param position vector|number[] the middle of its foot
---@param length integer in bricks
---@param courses integer at least 2
---@return sunder.Body
function build.wall(position, length, courses)
    local parts = {}
    for row = 0, courses - 1 do
        local start = vector.create(0.5 - length, row + 0.5, 0) * CELL
        build.course(parts, start, vector.create(1, 0, 0), 2 * length, row % 2 == 1)
    end
    for index = 1, length do
        parts[index].anchored = true
    end
    return sunder.spawn { name = "wall", position = position, parts = parts, bonds = "faces" }
end

return build
