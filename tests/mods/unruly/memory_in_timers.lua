-- error: handlers and timers
local large = table.create(90000, 0)
sunder.task("later", print)
sunder.on("tick", function()
    while true do sunder.after(99, "later", large) end
end)
