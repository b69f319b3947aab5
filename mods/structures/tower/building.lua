-- An office block as one body: flat slabs on a grid of columns, with brick spandrels and windows between the outer ones.

-- The sizes of the sections in content/tower.ron, m.
local TILE, SLAB, COLUMN, PANEL, PANE = 1.25, 0.25, 0.5, 3.25 / 3, 1.96
local BAY, CLEAR, FOOTING = 3 * TILE, 3, 0.3
-- The raft's thickness, m. All but `FOOTING` of it is in the ground.
local RAFT = 2
local STOREY = CLEAR + SLAB
local X, Y, Z = vector.create(1, 0, 0), vector.create(0, 1, 0), vector.create(0, 0, 1)
local SHADES = { "#a04a35", "#ad563b", "#98452f" }

---@class Plan
---@field wide integer bays along X
---@field deep integer bays along Z
---@field storeys integer

local building = {}

---The foot of a column. Columns and storeys count from 0.
---@param plan Plan
---@param i number along X
---@param j number along Z
---@param storey integer
---@return vector
function building.foot(plan, i, j, storey)
    return vector.create((i - plan.wide / 2) * BAY, FOOTING + storey * STOREY, (j - plan.deep / 2) * BAY)
end

---Fills the space between two columns with courses of brick, and with windows above a single course.
---@param parts table[]
---@param foot vector of the first column
---@param along vector toward the second
---@param courses integer
---@param glazed boolean
local function addBay(parts, foot, along, courses, glazed)
    local rotation = { yaw = along == X and 0 or math.pi / 2 }
    for panel = 0.5, 3 do
        local at = foot + along * (COLUMN / 2 + panel * PANEL)
        for course = 0.5, courses do
            table.insert(parts, {
                section = "towerWall", position = at + Y * course, rotation = rotation,
                color = SHADES[math.random(#SHADES)],
            })
        end
        if glazed then
            -- A pane stands on its sill, clear of the frame, so it carries nothing.
            table.insert(parts, { section = "towerPane", position = at + Y * (courses + PANE / 2), rotation = rotation })
        end
    end
end

---The outer walls of one storey. The middle bay of each end is blind, and the roof has only a parapet.
---@param parts table[]
---@param plan Plan
---@param storey integer
local function addWalls(parts, plan, storey)
    local roofed = storey < plan.storeys
    for side = 0, 1 do
        for i = 0, plan.wide - 1 do
            addBay(parts, building.foot(plan, i, side * plan.deep, storey), X, 1, roofed)
        end
        for j = 0, plan.deep - 1 do
            local blind = roofed and j == plan.deep // 2
            addBay(parts, building.foot(plan, side * plan.wide, j, storey), Z, blind and CLEAR or 1, roofed and not blind)
        end
    end
end

---The columns of one storey, and the slab that they carry.
---@param parts table[]
---@param plan Plan
---@param storey integer
local function addFrame(parts, plan, storey)
    for i = 0, 3 * plan.wide do
        for j = 0, 3 * plan.deep do
            local foot = building.foot(plan, i / 3, j / 3, storey)
            if i % 3 == 0 and j % 3 == 0 then
                for height = 0.5, CLEAR do
                    table.insert(parts, { section = "towerColumn", position = foot + Y * height })
                end
            end
            table.insert(parts, { section = "towerSlab", position = foot + Y * (CLEAR + SLAB / 2) })
        end
    end
end

---Spawns it, centred on the origin. The ground floor is stripped to its columns, as it would be for the charges.
---@param plan Plan
---@return sunder.Body
function building.spawn(plan)
    local parts = {
        {
            name = "raft", shape = { box = { plan.wide * BAY + 3, RAFT, plan.deep * BAY + 3 } },
            position = Y * (FOOTING - RAFT / 2), material = "reinforcedConcrete", anchored = true,
        },
    }
    for storey = 0, plan.storeys - 1 do
        addFrame(parts, plan, storey)
        addWalls(parts, plan, storey + 1)
    end
    return sunder.spawn {
        name = "tower", parts = parts, bonds = "faces", loadBearing = true,
        severKick = 3, friction = 0.35, pieces = 3, maxGenerations = 1, debrisLifetime = math.huge,
        damageThreshold = 3000, markMinRadius = 5,
    }
end

return building
