-- error: emitted events in a tick
local large = table.create(90000, 0)
sunder.on("tick", function()
    -- What is not delivered piles up, a few events in each tick.
    sunder.set("world", "eventsPerTick", 16)
    for _ = 1, 24 do sunder.emit("large", large) end
end)
