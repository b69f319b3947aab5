-- error: limit
sunder.after(0, function()
    while true do sunder.spawn { shape = { sphere = 1 } } end
end)
