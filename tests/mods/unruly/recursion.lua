-- error: stack overflow
local function deep() return 1 + deep() end
sunder.after(0, deep)
