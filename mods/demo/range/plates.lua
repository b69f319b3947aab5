-- A target: layers of the section `plate`, which wears all four of base's effects, on one anchored sill.

---@param name string
---@param z number
---@return sunder.Body target its first part is the sill, and the layers follow from front to back
return function(name, z)
    local parts = {
        { shape = { box = { 4.4, 0.1, 1.6 } }, position = { 2, 0.05, 0 }, material = "concrete", anchored = true },
    }
    for layer = 0, 4 do
        table.insert(parts, {
            section = "plate", shape = { box = { 0.1, 1.4, 1.4 } }, position = { layer, 0.8, 0 },
            material = "paintedSteel", color = "#dfe3e6",
        })
    end
    return sunder.spawn { name = name, position = { 1.5, 0, z }, parts = parts, bonds = "faces" }
end
