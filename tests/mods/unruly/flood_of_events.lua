-- error: emitted events in a tick
sunder.on("tick", function()
    while true do sunder.emit("noise") end
end)
