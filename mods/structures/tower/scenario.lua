-- Charges cut the columns of an office block line by line. The few that are left are crushed, and its weight does the rest.
local build = require("base:lib/build")
local building = require("tower/building")

-- Seconds from the first line of columns to the last.
local SWEEP = 0.84

local bays = math.floor(sunder.setting("towerBays"))
local plan = { wide = bays, deep = math.max(2, math.round(bays * 5 / 7)), storeys = math.floor(sunder.setting("towerStoreys")) }

sunder.set("level", "governor", sunder.setting("towerGovernor"))
build.ground(2000)
sunder.sky("dusk")
building.spawn(plan)
require("tower/dust")
require("tower/readout")

---@param i integer
---@param j integer
local function fire(i, j)
    sunder.blast { position = building.foot(plan, i, j, 0) + vector.create(0.3, 1.5, 0), radius = 1.8, force = 6e7 }
end

-- The four columns around the middle bay are left standing, to be crushed.
local coreI, coreJ, fuse = plan.wide // 2, plan.deep // 2, sunder.setting("towerFuse")
for i = 0, plan.wide do
    sunder.after(fuse + SWEEP * i / plan.wide, function()
        for j = 0, plan.deep do
            if i < coreI or i > coreI + 1 or j < coreJ or j > coreJ + 1 then fire(i, j) end
        end
    end)
end
