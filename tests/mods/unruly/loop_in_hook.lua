-- error: 5 million steps
--# selene: allow(empty_loop)
local crate = sunder.spawn { shape = { box = { 1, 1, 1 } }, health = 1e9 }
sunder.on("beforeDamage", function() while true do end end)
sunder.after(0, function() sunder.damage(crate, 1) end)
