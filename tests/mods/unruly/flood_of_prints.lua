-- error: 5 million steps
sunder.after(0, function()
    while true do print("noise") end
end)
