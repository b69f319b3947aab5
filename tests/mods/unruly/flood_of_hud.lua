-- error: limit
sunder.after(0, function()
    for line = 1, 1e9 do sunder.hud(`line{line}`, "text") end
end)
