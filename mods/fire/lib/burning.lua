-- The parts that burn. Each tick shows a few of them in turn, so a great fire costs no more than a small one.
local burns = require("lib/burns")
local firelight = require("lib/firelight")
local flames = require("lib/flames")
local scorch = require("lib/scorch")

---@class fire.Fire
---@field part sunder.Part
---@field index integer its place in the list
---@field shownAt integer the tick of its last turn
---@field color number[]? of the part before it burned
---@field shade integer? how far that has been darkened
---@field stained boolean? whether it has marked what is under it

local burning = {}

-- The most flames that a tick throws, and the fewest ticks between two turns of a part.
local FLAMES_PER_TICK, PERIOD = 28, 5
-- The most flames in one turn of a solid.
local SOLID_FLAMES = 5

---@type { list: fire.Fire[], byPart: table<sunder.Part, fire.Fire>, cursor: integer, timer: sunder.Subscription? }
local state = sunder.keep("burning", { list = {}, byPart = {}, cursor = 0 })

---@param fire fire.Fire
local function forget(fire)
    local last = assert(table.remove(state.list))
    if last ~= fire then state.list[fire.index], last.index = last, fire.index end
    state.byPart[fire.part] = nil
end

---Takes a part's turn, and gives how many flames that threw.
---@param fire fire.Fire
---@param ticks integer since its last turn
---@return integer
local function show(fire, ticks)
    local part = fire.part
    local points, size = flames.sources(part, SOLID_FLAMES)
    for _, point in ipairs(points) do
        flames.throw(point, size, ticks / PERIOD)
        firelight.add(point, size * size * ticks)
    end
    scorch.darken(fire)
    if points[1] then scorch.stain(fire, points[1], size) end
    return math.max(#points, 1)
end

sunder.task("burn", function()
    local list, now, left = state.list, sunder.tick(), FLAMES_PER_TICK
    -- A fifth of a short list in each tick, so that its flames do not pulse together.
    for _ = 1, math.ceil(#list / PERIOD) do
        if left <= 0 or #list == 0 then break end
        state.cursor = state.cursor % #list + 1
        local fire = list[state.cursor]
        -- A part that breaks raises no `extinguish`.
        if not fire.part.alive then
            forget(fire)
            state.cursor -= 1
        elseif now - fire.shownAt >= PERIOD then
            left -= show(fire, now - fire.shownAt)
            fire.shownAt = now
        end
    end
    if firelight.update(now) or #list > 0 then return end
    assert(state.timer):cancel()
    state.timer = nil
    burns.stop()
end)

---@param e sunder.IgniteEvent
function burning.add(e)
    if state.byPart[e.part] or not e.part.alive then return end
    -- At a random place, or the flames would sweep across a fire in the order in which it spread.
    local list = state.list
    local fire = { part = e.part, index = math.random(#list + 1), shownAt = e.tick - PERIOD }
    local moved = list[fire.index]
    if moved then list[#list + 1], moved.index = moved, #list + 1 end
    list[fire.index], state.byPart[e.part] = fire, fire
    if state.timer then return end
    state.timer = sunder.every(1 / 60, "burn")
    burns.start()
end

---@param e sunder.ExtinguishEvent
function burning.remove(e)
    local fire = state.byPart[e.part]
    -- It may have been lit again since.
    if not fire or e.part.alive and e.part.burning then return end
    forget(fire)
    if not e.part.alive then return end
    scorch.darken(fire)
    flames.steam(e.point)
end

---How many parts burn. One that has broken counts until its next turn.
---@return integer
function burning.count() return #state.list end

---The parts that burn.
---@return sunder.Part[]
function burning.parts()
    local parts = {}
    for _, fire in ipairs(state.list) do
        if fire.part.alive then table.insert(parts, fire.part) end
    end
    return parts
end

return burning
