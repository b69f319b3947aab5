-- error: 50 million steps
while true do pcall(string.rep, "a", 1e5) end
