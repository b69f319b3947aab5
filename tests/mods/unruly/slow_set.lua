-- error: 5 million steps
sunder.after(0, function()
    return string.match(string.rep("a", 1e7), "[" .. string.rep("b", 1e6) .. "a]*")
end)
