-- error: bytes in a menu
-- Lua holds the text once, but each item would have a copy.
local text, items = string.rep("x", 4096), {}
for number = 1, 4096 do items[number] = { id = tostring(number), label = text } end
sunder.menu("large", { items = items })
