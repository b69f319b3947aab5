-- Plays as a person does: it looks at the world, and changes it with nothing but `input`.
local Bot = {}
Bot.__index = Bot

-- Set by ../runs/record.sh, to have each input printed as a line for `--inputs`.
Bot.prints = false

local FLAT, UP = vector.create(1, 0, 1), vector.create(0, 1, 0)
-- Places in a doorway that must be clear, as the distance from its middle and the height, m.
local DOORWAY = {
    { 0, 1.4 }, { 0, 0.6 }, { 0, 1.95 }, { 0, 0.25 }, { 0, 1 }, { -0.42, 1.7 }, { 0.42, 1.7 }, { -0.42, 1.3 },
    { 0.42, 1.3 }, { -0.42, 0.9 }, { 0.42, 0.9 }, { -0.42, 0.45 }, { 0.42, 0.45 }, { -0.25, 1.9 }, { 0.25, 1.9 },
}

local function json(value)
    if type(value) == "string" then return ('"%s"'):format(value) end
    return ('{"yaw":%.3f,"pitch":%.3f,"roll":0}'):format(value.yaw, value.pitch)
end

local function rounded(angle) return math.round(1000 * angle) / 1000 end

function Bot.new(who) return setmetatable({ who = who or sunder.players()[1], held = {} }, Bot) end

function Bot:body() return sunder.use("player").body(self.who) end

function Bot:feet() return assert(self:body(), "the bot is out of the job").position end

function Bot:send(field, value)
    input { [field] = value, player = self.who }
    if Bot.prints then print(('{"tick":%d,"%s":%s}'):format(sunder.tick() + 1, field, json(value))) end
end

function Bot:hold(key, isDown)
    if (self.held[key] or false) ~= isDown then self:send(isDown and "down" or "up", key) end
    self.held[key] = isDown
end

function Bot:tap(key)
    self:hold(key, true)
    step(2)
    self:hold(key, false)
    step(2)
end

function Bot:look(way, tolerance)
    local yaw = rounded(math.atan2(-way.x, -way.z))
    local pitch = rounded(math.atan2(way.y, vector.magnitude(way * FLAT)))
    if self.yaw and math.abs(yaw - self.yaw) + math.abs(pitch - self.pitch) <= (tolerance or 0) then return end
    self.yaw, self.pitch = yaw, pitch
    self:send("look", { yaw = yaw, pitch = pitch, roll = 0 })
end

function Bot:aim(point)
    self:look(point - sunder.aim(self.who))
    step()
end

function Bot.await(isDone, what, seconds)
    for _ = 1, 60 * (seconds or 60) do
        if isDone() then return end
        step()
    end
    error("it waited in vain for " .. what, 2)
end

-- Shoots at a guard who is about to catch it, and tells whether there was one.
function Bot:defend()
    for _, guard in ipairs(sunder.near(self:feet(), 4.5, { tag = "guard" })) do
        local eye = sunder.aim(self.who)
        local hit = sunder.raycast(eye, guard.center - eye, 6, self:body())
        if hit and hit.body == guard and vector.dot(self:body().velocity, guard.velocity) <= 0 then
            self:hold("w", false)
            self:fire("shotgun", guard.center + UP * 0.3)
            return true
        end
    end
    return false
end

-- Runs through points of X and Z, and jumps where rubble holds it up. It stops early if the job ends.
function Bot:run(points)
    self:hold("shift", true)
    for nth, point in ipairs(points) do
        local goal, slow, ticks = vector.create(point[1], 0, point[2]), 0, 0
        while self:body() do
            if self.isArmed and self:defend() then continue end
            local way = (goal - self:feet()) * FLAT
            if vector.magnitude(way) < (nth == #points and 0.7 or 0.5) then break end
            self:look(way, 0.04)
            self:hold("w", true)
            slow = vector.magnitude(self:body().velocity * FLAT) < 1 and slow + 1 or 0
            self:hold("space", slow % 40 > 30)
            ticks += 1
            assert(ticks < 900, ("stuck at %s on the way to %s"):format(tostring(self:feet()), tostring(goal)))
            step()
        end
    end
    for _, key in ipairs { "w", "shift", "space" } do self:hold(key, false) end
    for _ = 1, 12 do
        if not (self.isArmed and self:body() and self:defend()) then step() end
    end
end

function Bot:choose(tool)
    for nth, own in ipairs(sunder.use("player").tools(self.who)) do
        if own.id == tool then return self:tap(tostring(nth)) end
    end
    error("it has no " .. tool)
end

-- The first piece of wall that is left in a doorway at `foot`.
local function obstacle(foot, through)
    for _, place in ipairs(DOORWAY) do
        local from = foot + vector.cross(through, UP) * place[1] + UP * place[2] - through * 0.5
        local hit = sunder.raycast(from, through, 1, { tag = "wall" })
        if hit and hit.body.static then return hit.point end
    end
end

-- Hammers a doorway into the wall at X and Z, which it stands squarely in front of.
function Bot:breach(x, z)
    local foot = vector.create(x, 0, z)
    local way = foot - self:feet()
    local isAlongX = math.abs(way.x) > math.abs(way.z)
    local through = isAlongX and vector.create(math.sign(way.x), 0, 0) or vector.create(0, 0, math.sign(way.z))
    self:choose("sledgehammer")
    for _ = 1, 20 do
        local point = obstacle(foot, through)
        if not point then return end
        -- It may have slipped on the rubble, out of the hammer's reach.
        local stand = foot - through * 1.2
        if vector.magnitude((self:feet() - stand) * FLAT) > 0.8 then self:run { { stand.x, stand.z } } end
        self:aim(point)
        self:tap("mouseLeft")
        step(34)
    end
    error(("the wall at %s still stands"):format(tostring(foot)))
end

function Bot:fire(tool, point)
    self:choose(tool)
    self:aim(point)
    self:tap("mouseLeft")
end

-- Cuts each bar that is within half a metre of X and Z, above its own head.
function Bot:cutBars(x, z)
    self:choose("cutter")
    for _, body in ipairs(sunder.near({ x, 1, z }, 0.5, { tag = "bars" })) do
        for _, bar in ipairs(body.parts) do
            local point = bar.alive and bar.position * FLAT + UP * 2.2
            if not point or bar.anchored or vector.magnitude(point - vector.create(x, 2.2, z)) > 0.5 then continue end
            self:aim(point)
            self:hold("mouseLeft", true)
            step(16)
            self:hold("mouseLeft", false)
            step(2)
        end
    end
end

function Bot:take(name)
    local body = assert(sunder.find(name), "there is no " .. name)
    self:aim(body.center)
    self:tap("e")
    assert(not body.alive, ("%s is out of reach from %s"):format(name, tostring(self:feet())))
end

return Bot
