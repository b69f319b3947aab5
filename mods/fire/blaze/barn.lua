-- A timber barn along X: a boarded west half on thick posts, and an open east half on thin ones.
local timber = require("blaze/timber")

local V = vector.create
local barn = {}

-- The side of the posts of each frame from west to east, m.
barn.POSTS = { 0.26, 0.26, 0.26, 0.085, 0.075 }
-- In m: between frames, from the ridge to a wall, the top of the footings and the top of the posts.
local BAY, HALF, FOOT, EAVES = 3, 3.5, 0.3, 3.6
-- The side of the beams, and the thickness of the purlins, the tiles and the boards, m.
local BEAM, PURLIN, TILE, BOARD = 0.26, 0.18, 0.04, 0.04
-- The roof's rise over its run, and the height of a course of boards, m.
local SLOPE, COURSE = 0.75, 0.4125
local WEST, TOP = -BAY * (#barn.POSTS - 1) / 2, EAVES + BEAM
local EDGE = HALF + BEAM / 2
local REDS = { "#93301f", "#a03826", "#872a1c", "#9a3b2a" }

-- The east half is only pegged to the middle frame, so that it does not pull that down with it.
local PEGS = "barnPegs"
local FOOTING = { name = "footing", material = "granite", anchored = true, toughness = math.huge }

---@param parts table[]
---@param x number
---@param post number the side of its posts, m
local function frame(parts, x, post)
    local name, west, east = post < 0.2 and "thin post" or "thick post", x - BEAM / 2, x + BEAM / 2
    for side = -1, 1, 2 do
        local z = side * HALF
        timber.box(parts, FOOTING, { x - 0.25, 0, z - 0.25 }, { x + 0.25, FOOT, z + 0.25 })
        local low, high = { x - post / 2, FOOT, z - post / 2 }, { x + post / 2, EAVES, z + post / 2 }
        timber.box(parts, { name = name }, low, high, 2, 4)
        -- A rafter stands on the tie beam, and leans on the king post.
        local foot, head = V(west, TOP, side * EDGE), V(west, TOP + SLOPE * (EDGE - BEAM / 2), side * BEAM / 2)
        local under = { foot - V(0, 0, side * 0.4), head - V(0, 0.4 * SLOPE, 0) }
        for index = 1, 3 do
            local outline = {}
            for corner, share in ipairs { (index - 1) / 3, index / 3 } do
                outline[corner] = foot + (head - foot) * share
                outline[5 - corner] = under[1] + (under[2] - under[1]) * share
            end
            timber.prism(parts, { name = "rafter" }, outline, V(BEAM, 0, 0))
        end
    end
    timber.box(parts, { name = "tie beam" }, { west, EAVES, -EDGE }, { east, TOP, EDGE }, 3, 5)
    local ridge = TOP + SLOPE * (EDGE - BEAM / 2)
    timber.box(parts, { name = "king post" }, { west, TOP, -BEAM / 2 }, { east, ridge, BEAM / 2 }, 2, 2)
end

---One slope of the roof: purlins across the rafters, and tiles on them.
---@param parts table[]
---@param side integer 1 for the south, -1 for the north
local function roof(parts, side)
    local eave, up = V(0, TOP, side * EDGE), vector.normalize(V(0, SLOPE, -side))
    local out, length = vector.normalize(V(0, 1, side * SLOPE)), EDGE * math.sqrt(1 + SLOPE ^ 2)
    local rotation = { pitch = side * math.atan(SLOPE) }
    local rows, columns, span = 4, 8, 1.2 - 2 * WEST
    local pitch, width = (length + 0.6) / rows, span / columns
    for row = 1, rows do
        local along = eave + up * ((row - 0.5) * pitch - 0.46)
        for column = 1, columns do
            local center = along + V((column - 0.5) * width - span / 2, 0, 0)
            -- The two halves of the roof do not meet, so that one can fall and leave the other.
            local gap = math.abs(center.x) < width and 0.02 or 0
            center += V(math.sign(center.x) * gap / 2, 0, 0)
            table.insert(parts, {
                name = "purlin", shape = { box = { width - gap, PURLIN, PURLIN } }, rotation = rotation,
                position = center + out * (PURLIN / 2), bondMaterial = gap > 0 and center.x > 0 and PEGS or nil,
            })
            -- The gaps keep the tiles from bracing the roof.
            table.insert(parts, {
                name = "tiles", shape = { box = { width - gap - 0.01, TILE, pitch - 0.01 } }, rotation = rotation,
                position = center + out * (PURLIN + TILE / 2), material = "barnTiles", toughness = 250,
            })
        end
    end
end

---@param parts table[]
---@param color string?
---@return table
local function board(parts, color)
    return { name = "board", color = color or REDS[#parts * 7 % 11 % #REDS + 1], toughness = 400 }
end

---The boards of the west half, on a stone plinth. The second bay of the south wall is the doorway.
---@param parts table[]
local function walls(parts)
    local outer = WEST - BEAM / 2
    for course = 1, 8 do
        local low, high = FOOT + (course - 1) * COURSE, FOOT + course * COURSE
        for column = 1, 4 do
            local from, to = WEST + (column - 1) * BAY / 2, WEST + column * BAY / 2
            timber.box(parts, board(parts), { from, low, -EDGE - BOARD }, { to, high, -EDGE })
            if column <= 2 or course == 8 then
                timber.box(parts, board(parts), { from, low, EDGE }, { to, high, EDGE + BOARD })
            end
        end
        for column = 1, 5 do
            local from = EDGE * (0.4 * column - 1.4)
            timber.box(parts, board(parts), { outer - BOARD, low, from }, { outer, high, from + 0.4 * EDGE })
        end
    end
    timber.box(parts, FOOTING, { WEST - 0.2, 0, 0.25 - HALF }, { WEST + 0.1, FOOT, HALF - 0.25 })
    for _, place in ipairs { V(WEST, 0, HALF), V(WEST, 0, -HALF), V(WEST + BAY, 0, -HALF) } do
        local x, z = place.x, place.z
        timber.box(parts, FOOTING, { x + 0.25, 0, z - 0.2 }, { x + BAY - 0.25, FOOT, z + 0.2 })
    end
end

---The white frame and cross of the door, which has been slid open in front of the first bay.
---@param parts table[]
local function door(parts)
    local left, right, low, high, wide = WEST + 0.2, WEST + BAY - 0.1, FOOT + 0.1, EAVES - 0.5, 0.16
    local z, style = EDGE + BOARD, board(parts, "#ded6c6")
    for _, x in ipairs { left, right - wide } do
        timber.box(parts, style, { x, low, z }, { x + wide, high, z + BOARD }, 2, 2)
    end
    left, right = left + wide, right - wide
    for _, y in ipairs { low, high - wide } do
        timber.box(parts, style, { left, y, z }, { right, y + wide, z + BOARD }, 1, 2)
    end
    local middle, rise = V((left + right) / 2, (low + high) / 2, z), V(0, 0.7 * wide, 0)
    for _, x in ipairs { left, right } do
        for side = -1, 1, 2 do
            local corner, up = V(x, middle.y + side * ((high - low) / 2 - wide), z), rise * side
            local inner = middle + V((x < middle.x and -0.7 or 0.7) * wide, 0, 0)
            timber.prism(parts, style, { corner, middle + up, middle, inner, corner - 2 * up }, V(0, 0, BOARD))
        end
    end
end

---A knee brace from a thick post up to the wall plate.
---@param parts table[]
---@param corner vector where the face of the post meets the plate
---@param way integer the sign of x in which it reaches out
local function brace(parts, corner, way)
    local at, out, down = corner - V(0, 0, 0.06), V(way, 0, 0), V(0, -1, 0)
    local outline = { at + down * 0.9, at + out * 0.9, at + out * 0.7, at + down * 0.7 }
    timber.prism(parts, { name = "brace" }, outline, V(0, 0, 0.12))
end

---@param parts table[]
---@param x number of the outer face of its frame
---@param side integer 1 for the east, -1 for the west
local function gable(parts, x, side)
    for course = 1, 6 do
        local low, high = TOP + (course - 1) * COURSE, TOP + course * COURSE
        for half = -1, 1, 2 do
            local wide, narrow = half * (EDGE - 0.02 - (low - TOP) / SLOPE), half * (EDGE - 0.02 - (high - TOP) / SLOPE)
            local outline = { V(x, low, 0), V(x, low, wide), V(x, high, narrow), V(x, high, 0) }
            timber.prism(parts, board(parts), outline, V(side * BOARD, 0, 0))
        end
    end
end

---@return sunder.Body
function barn.spawn()
    local parts = {}
    for index, post in ipairs(barn.POSTS) do
        local x = WEST + (index - 1) * BAY
        frame(parts, x, post)
        if index == 1 then continue end
        for z = -HALF, HALF, 2 * HALF do
            local low, high = { x - BAY + BEAM / 2, EAVES, z - BEAM / 2 }, { x - BEAM / 2, TOP, z + BEAM / 2 }
            timber.box(parts, { name = "wall plate", bondMaterial = x == BAY and PEGS or nil }, low, high, 1, 2)
            if post == BEAM then brace(parts, V(x - post / 2, EAVES, z), -1) end
            if barn.POSTS[index - 1] == BEAM then brace(parts, V(x - BAY + BEAM / 2, EAVES, z), 1) end
        end
    end
    walls(parts)
    door(parts)
    for side = -1, 1, 2 do
        roof(parts, side)
        gable(parts, side * (BEAM / 2 - WEST), side)
    end
    return sunder.spawn {
        name = "barn", parts = parts, material = "barnTimber", bonds = "faces", loadBearing = true, toughness = 6000,
        pieces = 3, maxGenerations = 1,
    }
end

return barn
