-- Each function builds one lane at `z`. A plate has 100 hit points.
local bursts = require("base:lib/bursts")
local plates = require("range/plates")

local FORWARD = vector.create(1, 0, 0)
local weapons = {}

---Spawns a cannon that fires `count` rounds, one each `interval` seconds.
---@param z number
---@param count integer
---@param interval number
---@param round table what `sunder.fire` takes, less where and how fast
local function cannon(z, count, interval, round)
    local gun = sunder.spawn { blueprint = "cannon", position = { -6, 0, z } }
    round.source, round.position = gun, sunder.toWorld(gun, { 1.5, 0.7, 0 })
    local state = sunder.keep(round.kind .. "Cannon", { left = count })
    local timer
    timer = sunder.every(interval, function()
        -- At `referenceSpeed`, 100 m/s, a round does just what it says.
        round.velocity = FORWARD * 100 + vector.create(0, 4 * math.random(), 6 * math.random() - 3)
        sunder.fire(round)
        bursts.puff(round.position, FORWARD)
        state.left -= 1
        if state.left <= 0 then timer:cancel() end
    end)
end

---Kinetic rounds stop in the first plate that they do not destroy, so they dig in one layer at a time.
---@param z number
---@param color string
function weapons.kinetic(z, color)
    plates("kinetic", z)
    cannon(z, 19, 0.25, { kind = "kinetic", damage = 14, color = color })
end

---Piercing rounds deal the same to every layer that their power pays for: 290 reaches a third plate.
---@param z number
---@param color string
function weapons.pierce(z, color)
    plates("pierce", z)
    cannon(z, 9, 0.5, { kind = "pierce", damage = 10, power = 290, color = color })
end

sunder.task("burst", function(e, gun)
    sunder.blast { position = e.point + e.normal * 0.2, radius = 2.8, damage = 220, source = gun }
end)

---A plate that survives a blast shields those behind it; one that is destroyed lets 65% through.
---@param z number
---@param color string
function weapons.blast(z, color)
    plates("blast", z)
    local gun = sunder.spawn { blueprint = "cannon", position = { -6, 0, z } }
    sunder.after(3.1, function()
        local shell = sunder.fire { position = { -4.4, 0.7, z }, velocity = { 25, 1.5, 0 }, damage = 0, color = color }
        sunder.on("roundHit", { round = shell }, "burst", gun)
    end)
end

---A ram deals hit points by its mass and speed. This one is 12 t, and runs on a rail.
---@param z number
function weapons.ram(z)
    plates("ram", z)
    local buffer = sunder.spawn {
        shape = { box = { 0.6, 1.3, 1.3 } }, position = { -7.2, 0.65, z }, material = "concrete", static = true,
    }
    local ram = sunder.spawn {
        shape = { capsule = { 0.42, 2 } }, position = { -5.5, 0.8, z }, rotation = { roll = math.pi / 2 },
        material = "paintedSteel", color = "#9c3a2c", mass = 12e3,
    }
    sunder.joint { type = "slider", a = buffer, b = ram, anchorA = { -6.9, 0.8, z }, axis = FORWARD }
    sunder.after(1.5, function() ram.velocity = FORWARD * 28 end)
end

return weapons
