-- error: emitted events in a tick
sunder.on("bad:echo", function()
    sunder.emit("echo")
    sunder.emit("echo")
end)
sunder.emit("echo")
