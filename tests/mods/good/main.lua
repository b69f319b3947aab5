--# selene: allow(unscoped_variables)
local state = sunder.keep("state", { ticks = 0, timers = 0, heard = 0 })
secret = "mine"

sunder.provide { state = function() return state end }
sunder.on("good:beat", function() state.heard += 1 end)
sunder.every(1 / 60, function() state.timers += 1 end)
sunder.on("tick", function()
    assert(secret == "mine" and ("a"):rep(2) == "aa" and math.floor(1.5) == 1 and sunder.mod == "good")
    state.ticks += 1
    sunder.emit("beat")
    sunder.menu("menu", { items = { { id = "a" } } })
    sunder.hud("count", `{state.ticks} {state.timers} {state.heard}`)
end)
