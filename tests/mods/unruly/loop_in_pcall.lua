-- error: 5 million steps
--# selene: allow(empty_loop)
sunder.on("tick", function()
    while true do pcall(function() while true do end end) end
end)
