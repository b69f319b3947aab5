-- The fluids, and which material holds which.
local fluids = {}

---@class fluids.Fluid
---@field id string
---@field color string|number[]
---@field drops integer in the spatter of a full wound
---@field cone number how far spatter strays from the wound's normal, rad
---@field smallest number a drop's diameter as drawn, m
---@field largest number
---@field fastest number the speed of the smallest drop, m/s
---@field slowest number and of the largest
---@field splash number a stain's width over its drop's
---@field jet number the speed of a full wound's first pulse, m/s
---@field jetCone number how far the jet strays, rad
---@field period integer ticks from one pulse to the next
---@field pulse integer ticks that a pulse lasts
---@field clot integer ticks until the bleeding has stopped

-- Blood's figures, which a new fluid starts from. The speeds are those of back and forward spatter in Comiskey, Yarin
-- and Attinger (2018), as bevy_carnage quotes them. Drops are drawn far larger than life, so that they show.
local BLOOD = {
    color = "#8e0f16", drops = 48, cone = 0.55, smallest = 0.02, largest = 0.08, fastest = 40, slowest = 8, splash = 2,
    jet = 3.5, jetCone = 0.12, period = 45, pulse = 18, clot = 420,
}

local SHIPPED = {
    blood = {},
    oil = {
        color = "#1d160c", drops = 36, cone = 0.4, smallest = 0.03, largest = 0.1, splash = 1.75,
        jet = 2.5, jetCone = 0.07, period = 24, pulse = 18, clot = 600,
    },
    coolant = {
        color = "#0fb870", drops = 56, cone = 0.7, smallest = 0.015, largest = 0.06, splash = 2.5,
        jet = 4.5, jetCone = 0.2, period = 10, pulse = 8, clot = 300,
    },
}

-- The least and the greatest value of each number, and whether it is whole.
local RANGES = {
    drops = { 0, 512, true }, cone = { 0, math.pi }, smallest = { 1e-3, 1 }, largest = { 1e-3, 1 },
    fastest = { 0, 1e3 }, slowest = { 0, 1e3 }, splash = { 1, 50 }, jet = { 0, 1e3 }, jetCone = { 0, math.pi },
    period = { 1, 3600, true }, pulse = { 1, 3600, true }, clot = { 0, 216000, true },
}

-- Kept in storage, so that a reload of this mod does not lose what other mods have defined.
local defined = sunder.storage.defined or {}

---@type table<string, fluids.Fluid>
local byId = {}

---@type table<string, any>
local byMaterial = {}
for id, material in pairs(sunder.definitions("material")) do
    if type(material.userData) == "table" then byMaterial[id] = material.userData.fluid end
end

---@param map table<string, any>
---@return string
local function listKeys(map)
    local keys = {}
    for key in pairs(map) do
        table.insert(keys, key)
    end
    table.sort(keys)
    return table.concat(keys, ", ")
end

---@param value any
---@return boolean
local function isColor(value)
    if type(value) == "string" then return (#value == 7 or #value == 9) and value:match("^#%x+$") ~= nil end
    if type(value) ~= "table" or #value < 3 or #value > 4 then return false end
    for _, channel in ipairs(value) do
        if type(channel) ~= "number" or not (channel >= 0 and channel <= 1) then return false end
    end
    return true
end

---What is wrong with a field, if anything.
---@param key any
---@param value any
---@return string?
local function fault(key, value)
    if key == "color" then
        return not isColor(value) and 'must be "#rrggbb", or three numbers from 0 to 1' or nil
    end
    if not RANGES[key] then return "is not one of " .. listKeys(BLOOD) end
    local least, most, whole = table.unpack(RANGES[key])
    if type(value) == "number" and value >= least and value <= most and (not whole or value % 1 == 0) then return end
    return string.format("must be a %s from %g to %g", whole and "whole number" or "number", least, most)
end

---@param id string
---@param fields table<string, any>
local function merge(id, fields)
    local fluid = table.clone(byId[id] or BLOOD)
    for key, value in pairs(fields) do
        fluid[key] = value
    end
    fluid.id = id
    byId[id] = fluid
end

for _, layer in ipairs { SHIPPED, defined } do
    for id, fields in pairs(layer) do
        merge(id, fields)
    end
end

---Adds a fluid, or changes some fields of one.
---@param id string
---@param fields table<string, any>
function fluids.define(id, fields)
    if type(id) ~= "string" or type(fields) ~= "table" then
        error('define takes a name and a table, as in define("sap", { color = "#d9a520" })', 0)
    end
    local kept = table.clone(defined[id] or {})
    for key, value in pairs(fields) do
        local problem = fault(key, value)
        if problem then error(string.format("the field `%s` of the fluid `%s` %s", tostring(key), id, problem), 0) end
        kept[key] = value
    end
    defined[id] = kept
    sunder.storage.defined = defined
    merge(id, kept)
end

---@param id string
---@return fluids.Fluid?
function fluids.get(id) return byId[id] end

---The ids of the materials that have a fluid, in order.
---@return string[]
function fluids.wetMaterials()
    local ids = {}
    for id in pairs(byMaterial) do table.insert(ids, id) end
    table.sort(ids)
    return ids
end

---The fluid in a material. One that nobody has defined throws once, and the material is dry from then on.
---@param material string?
---@return fluids.Fluid?
function fluids.inside(material)
    local id = byMaterial[material]
    if id == nil or byId[id] then return byId[id] end
    byMaterial[material or ""] = nil
    local problem = 'the material `%s` names the fluid `%s`; use one of %s, or add it with sunder.use("fluids").define'
    error(string.format(problem, material, tostring(id), listKeys(byId)), 0)
end

return fluids
