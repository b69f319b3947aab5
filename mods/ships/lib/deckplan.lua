-- Turns a drawing of a ship into the `parts` of a body.

local deckplan = {}

local LEGEND = {
    ["#"] = { section = "hull" },
    ["+"] = { section = "lightHull" },
    o = { section = "canopy" },
    C = { section = "controller" },
    E = { section = "thruster" },
    B = { section = "torpedoBay" },
    T = { section = "turret" },
    U = { section = "turret", rotation = { roll = math.pi } },
}

---Each line is one metre of the ship's length, bow first. Its words are the decks, keel first, seen from above.
---A dot is empty. The middle of the drawing is the body's origin, to the nearest cell.
---@param plan string
---@return table[] parts
function deckplan.parts(plan)
    local rows = {}
    for line in plan:gmatch("%S[^\n]*") do
        local decks = {}
        for deck in line:gmatch("%S+") do table.insert(decks, deck) end
        table.insert(rows, decks)
    end

    local parts = {}
    for z, decks in ipairs(rows) do
        for y, deck in ipairs(decks) do
            for x, mark in deck:gmatch("()([^.])") do
                local kind = LEGEND[mark]
                    or error(("line %d of the deck plan has an unknown mark `%s`"):format(z, mark))
                table.insert(parts, {
                    section = kind.section,
                    rotation = kind.rotation,
                    position = { x - math.ceil(#deck / 2), y - math.ceil(#decks / 2), z - math.ceil(#rows / 2) },
                })
            end
        end
    end
    return parts
end

return deckplan
