-- What the tests share: small ships with no skin, whose figures can be worked out by hand.

local testing = {}

---Spawns a body in empty space, and steps once so that its sections start.
---@param def table What `sunder.spawn` takes.
---@return sunder.Body
function testing.launch(def)
    sunder.set("world", "gravity", { 0, 0, 0 })
    local body = sunder.spawn(def)
    step()
    return body
end

---A row of 1 t cubes along Z, bow first, with its middle at the origin.
---@param sections (string|table)[] Ids, or parts with no position.
---@return table[] parts
function testing.row(sections)
    local parts = {}
    for index, section in ipairs(sections) do
        parts[index] = type(section) == "string" and { section = section } or table.clone(section)
        parts[index].position = { 0, 0, index - (#sections + 1) / 2 }
    end
    return parts
end

---A controller with a turret on top.
---@param params? table The turret's.
---@return table[] parts
function testing.gunboat(params)
    return { { section = "controller" }, { section = "turret", position = { 0, 1, 0 }, params = params } }
end

---A box that outlasts any test.
---@param position number[]|vector
---@param size? number[]
---@param velocity? number[]
---@return sunder.Body
function testing.butt(position, size, velocity)
    local shape = { box = size or { 2, 2, 2 } }
    return sunder.spawn { shape = shape, position = position, velocity = velocity, health = 1e6 }
end

---@param event string
---@return table[] heard Grows by each such event.
function testing.listen(event)
    local heard = {}
    sunder.on(event, function(e) table.insert(heard, e) end)
    return heard
end

return testing
