-- error: stack overflow
local function replace() return (string.gsub("a", "a", replace)) end
local function wrap() return coroutine.wrap(wrap)() end
local function show() print(setmetatable({}, { __tostring = show })) end
sunder.after(0, replace)
sunder.after(0.05, wrap)
sunder.after(0.1, show)
