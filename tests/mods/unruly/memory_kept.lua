-- error: 256 MB
local kept = sunder.keep("kept", {})
sunder.on("tick", function()
    for _ = 1, 100 do table.insert(kept, buffer.create(1e6)) end
end)
