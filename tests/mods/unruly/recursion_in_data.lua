-- error: nested more than
local deep = {}
for _ = 1, 2e5 do deep = { deep } end
sunder.storage.deep = deep
sunder.after(0, function() sunder.emit("deep", deep) end)
