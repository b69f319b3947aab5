-- Charges cut the columns of an office block line by line. The few that are left are crushed, and its weight does the rest.
local build = require("base:lib/build")
local building = require("tower/building")

-- Seconds between one line of columns and the next.
local DELAY = 0.12
-- Concrete is this much stronger under a sudden load than under a slow one.
local RATE_EFFECT = 1.2
-- The share of a charge that gets through the mats around its column.
local MATS = 0.02

local bays = math.floor(sunder.setting("towerBays"))
local plan = { wide = bays, deep = math.max(2, math.round(bays * 5 / 7)), storeys = math.floor(sunder.setting("towerStoreys")) }

sunder.set("level", "governor", sunder.setting("towerGovernor"))
build.ground(2000)
sunder.sky("dusk")
building.spawn(plan)
require("tower/dust")
require("tower/readout")

sunder.on("beforeDamage", function(e)
    if e.kind == "contact" then
        e.amount /= RATE_EFFECT
    elseif e.kind == "blast" and e.part.section ~= "towerColumn" then
        e.amount *= MATS
    end
end)

---Whether a column is left standing, to be crushed: a ninth of them, around the middle.
---@param i integer
---@param j integer
---@return boolean
local function isCore(i, j)
    return math.abs(i - plan.wide / 2) < plan.wide / 6 and math.abs(j - plan.deep / 2) < plan.deep / 5
end

for i = 0, plan.wide do
    sunder.after(sunder.setting("towerFuse") + i * DELAY * 7 / plan.wide, function()
        for j = 0, plan.deep do
            if not isCore(i, j) then
                local position = building.foot(plan, i, j, 0) + vector.create(0.3, 1.5, 0)
                sunder.blast { position = position, radius = 1.8, force = 6e7 }
            end
        end
    end)
end
