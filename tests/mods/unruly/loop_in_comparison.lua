-- error: 5 million steps
--# selene: allow(empty_loop)
sunder.after(0, function()
    table.sort({ 3, 2, 1 }, function() while true do end end)
end)
