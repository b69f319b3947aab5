-- error: readonly
--# selene: allow(unscoped_variables, unused_variable, incorrect_standard_library_use)
assert(secret == nil, "ESCAPED")
secret, assert, math = "theirs", print, {}
local good = sunder.use("good")
sunder.on("tick", function()
    good.state().ticks = -100
    pcall(function() good.state = nil end)
    pcall(function() sunder.mod, sunder.emit = "good", nil end)
    sunder.hud("count", "forged")
    pcall(sunder.hud, "good:count", "forged")
end)
sunder.on("good:beat", function(e) e.event = nil end)
sunder.after(0, function() getmetatable("").__index.rep = nil end)
