-- error: 5 million steps
local function spin() while true do coroutine.resume(coroutine.create(spin)) end end
sunder.after(0, spin)
