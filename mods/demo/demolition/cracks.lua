-- A wreck is rigid, but masonry is not: when a large one lands hard, a crack runs through it.

local HARD_LANDING = 800 -- N·s
local FEWEST_PARTS = 16

---Cuts every bond that crosses a slanted plane through the wreck, across its longest side.
---@param wreck sunder.Body
local function crack(wreck)
    local size = wreck.bounds.max - wreck.bounds.min
    local across = size.x >= size.z and vector.create(1, 0, 0) or vector.create(0, 0, 1)
    local normal = across + vector.create(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5) * 0.6
    local middle = sunder.toLocal(wreck, wreck.center)

    -- Choose them all first: once the wreck has split, `offset` is in another body's frame.
    local crossing = {}
    for _, bond in ipairs(wreck.bonds) do
        if vector.dot(bond.a.offset - middle, normal) * vector.dot(bond.b.offset - middle, normal) < 0 then
            table.insert(crossing, bond)
        end
    end
    for _, bond in ipairs(crossing) do
        sunder.cut(bond)
    end
end

---@param house sunder.Body
return function(house)
    local state = sunder.keep("cracks", { ready = 0 })
    sunder.on("contact", function(e)
        if e.impulse < HARD_LANDING or sunder.time() < state.ready then return end
        for _, body in ipairs { e.a, e.b } do
            if body.alive and body.origin == house and not body.static and #body.parts >= FEWEST_PARTS then
                crack(body)
                state.ready = sunder.time() + 0.06
            end
        end
    end)
end
