-- Ammunition that comes back in batches while its weapon is quiet.

---@class Magazine
---@field rounds number
---@field capacity number
---@field batch number
---@field delay number
---@field quiet number Seconds since the last shot or the last batch.
---@field fired boolean
local Magazine = {}
Magazine.__index = Magazine

-- Ticks do not add up to a whole delay exactly.
local ROUNDING = 1e-4

---@param params? {capacity: number, batch: number, delay: number} With none it never runs dry.
---@return Magazine
function Magazine.new(params)
    params = params or { capacity = math.huge, batch = 0, delay = 0 }
    return setmetatable({
        rounds = params.capacity,
        capacity = params.capacity,
        batch = params.batch,
        delay = params.delay,
        quiet = 0,
        fired = false,
    }, Magazine)
end

---Spends a round. Only a shot that is fired puts off the reload, so an empty gun reloads with its trigger held.
---@return boolean taken
function Magazine:take()
    if self.rounds < 1 then return false end
    self.rounds, self.fired = self.rounds - 1, true
    return true
end

---Call this after the tick's shots, so that a shot wins over a reload that falls due in the same tick.
---@param dt number
function Magazine:tick(dt)
    if self.fired or self.rounds == self.capacity then
        self.quiet, self.fired = 0, false
        return
    end
    self.quiet = self.quiet + dt
    if self.quiet + ROUNDING >= self.delay then
        self.rounds, self.quiet = math.min(self.rounds + self.batch, self.capacity), 0
    end
end

---@return number progress Toward the next batch, from 0 to 1.
function Magazine:progress()
    return self.delay > 0 and self.quiet / self.delay or 0
end

return Magazine
