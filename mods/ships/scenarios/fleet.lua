-- Four ships against four, flown by the AI until one side has none left in the fight.

local roster = require("lib/roster")

sunder.sky("space")

-- Each side's line of battle, as it sees it: to the right, up, and astern.
local LINE = {
    { blueprint = "frigate", station = vector.create(0, 0, 10) },
    { blueprint = "corvette", station = vector.create(-26, 9, 0) },
    { blueprint = "corvette", station = vector.create(26, -9, 0) },
    { blueprint = "cutter", station = vector.create(8, 20, -6) },
}

local SIDES = {
    { id = "navy", style = "navy", yaw = 0, names = { "Bulwark", "Resolute", "Vigilant", "Swift" } },
    { id = "raiders", style = "raider", yaw = math.pi, names = { "Carrion", "Jackal", "Hyena", "Gnat" } },
}

local HALF_GAP = vector.create(0, 0, 100)
-- Seconds. It is within the scenario's `ticks`.
local TIME_LIMIT = 100

local state = sunder.keep("fleet", { left = { navy = #LINE, raiders = #LINE }, decided = false })
local left = state.left

for _, side in ipairs(SIDES) do
    local facing = sunder.rotation { yaw = side.yaw }
    for index, place in ipairs(LINE) do
        sunder.spawn {
            name = side.names[index],
            blueprint = place.blueprint,
            style = side.style,
            position = sunder.rotate(facing, place.station + HALF_GAP),
            rotation = facing,
            userData = { side = side.id, pilot = "ai", patrol = { { 0, 0, 0 } } },
        }
    end
end

require("lib/director").follow("navy")

local function showScore()
    sunder.hud("score", ("Navy %d : %d Raiders"):format(left.navy, left.raiders), { anchor = "top" })
end
showScore()

---@param winner string
local function decide(winner)
    if state.decided then return end
    state.decided = true
    sunder.emit("victory", { side = winner, survivors = left[winner] })
    sunder.finish("won", ("Victory to the %s"):format(winner))
end

sunder.on("ships:defeated", function(e)
    if state.decided or not left[e.side] then return end
    left[e.side] = left[e.side] - 1
    showScore()
    if left[e.side] == 0 then decide(e.side == "navy" and "raiders" or "navy") end
end)

-- Two cripples can drift apart for ever, so at the last the side with more health still in the fight wins.
sunder.after(TIME_LIMIT, function()
    local health = { navy = 0, raiders = 0 }
    for _, ship in ipairs(roster.ships) do
        local side = ship.side or ""
        if health[side] and not ship.neutralized then health[side] = health[side] + sunder.health(ship.body) end
    end
    decide(health.navy >= health.raiders and "navy" or "raiders")
end)
