-- error: handlers and timers
local function breed()
    for _ = 1, 50 do sunder.after(0, breed) end
end
breed()
