-- error: 5 million steps
sunder.after(0, function()
    return string.match(string.rep("a", 300), string.rep("a*", 30) .. "b")
end)
