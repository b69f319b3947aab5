-- The functions of the data stage: sound calls for the soak to use, or with `definitions`, every extreme.
local api, types, make = require("api"), require("types"), require("make")

for number = 1, 4 do
    sunder.define("material", { id = `wild{number}`, extends = "steel" })
    sunder.patch("material", `wild{number}`, { multiply = { density = 10 ^ math.random(-2, 1) } })
end
sunder.remove("material", "wild4")
if not sunder.setting("definitions") then return end

local count = 0
for _, kind in api.definitions do
    local call = { params = { { name = "def", type = kind.record } } }
    types.numbers(kind.record, function(way)
        for _, extreme in make.EXTREMES do
            local def = make.arguments(call, way)[1]
            count += 1
            way.holder[way.key], def.id, def.extends = extreme, `extreme{count}`, nil
            pcall(sunder.define, kind.kind, def)
        end
    end, { 1 })
end
for index, extreme in make.EXTREMES do
    sunder.define("material", { id = `scaled{index}`, extends = "steel" })
    pcall(sunder.patch, "material", `scaled{index}`, { multiply = { density = extreme } })
end
print(`declared {count} definitions`)
