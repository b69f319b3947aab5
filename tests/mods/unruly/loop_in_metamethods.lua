-- error: 5 million steps
--# selene: allow(empty_loop)
local function spin() while true do end end
local trap = setmetatable({}, { __index = spin, __len = spin, __iter = spin, __eq = spin, __tostring = spin })
sunder.storage.trap = trap
sunder.after(0, function() return trap.x end)
sunder.after(0.05, function() print(trap) end)
sunder.after(0.1, function() error(trap) end)
sunder.after(0.15, function() sunder.spawn(trap) end)
