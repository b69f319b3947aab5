-- The types of api/sunder.json.
local api = require("api")
local types = { records = {} }
for _, record in api.records do types.records[record.name] = record.fields end

local ALIASES = { Key = "", vector = "number*3", rotation = "number*4", color = "number*3" }
local known = {}

--- One of { any = members }, { item = type, count = length }, { word = text }, { fields = list } and { name = text }.
function types.parse(text)
    if known[text] then return known[text] end
    local members = string.split((string.gsub(text, "%b()", function(it) return (string.gsub(it, " | ", "|")) end)), " | ")
    local item, count = string.match(ALIASES[text] or "", "^(%a+)%*(%d)$")
    item = item or string.match(text, "^%((.*)%)%[%]$") or string.match(text, "^(.*)%[%]$")
    known[text] = if #members > 1 then { any = members }
        elseif item then { item = string.gsub(item, " ?| ?", " | "), count = tonumber(count) }
        else { word = string.match(text, '^"(.*)"$'), fields = types.records[text], name = text }
    return known[text]
end

--- Calls `found` with the way to each number in `text`: a field's name, or the number of a member or an item.
function types.numbers(text, found, way)
    local function into(step, inner)
        local longer = table.clone(way or {})
        table.insert(longer, step)
        types.numbers(inner, found, longer)
    end
    local it = types.parse(text)
    if text == "number" or text == "integer" then found(way) end
    if it.item then into(1, it.item) end
    for index, member in it.any or {} do into(index, member) end
    for _, field in it.fields or {} do into(field.name, field.type) end
end

--- A value as Lua would write it, near enough.
function types.show(value)
    if type(value) == "string" then return `"{value}"` end
    if type(value) ~= "table" then return tostring(value) end
    local items = {}
    for key, item in value do table.insert(items, (if type(key) == "string" then `{key} = ` else "") .. types.show(item)) end
    return "{ " .. table.concat(items, ", ") .. " }"
end

return types
