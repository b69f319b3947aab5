-- The three hulls at rest. `--set ships.showStyle=raider` dresses them all alike; `ships.showDamage=true` rakes them.

sunder.sky("space")

local STANDS = {
    { blueprint = "frigate", position = vector.create(0, 0, 3) },
    { blueprint = "corvette", position = vector.create(-12, 0, 0) },
    { blueprint = "cutter", position = vector.create(10.5, 0, -3) },
}
local EYE = vector.create(-11, 14, -20)

sunder.camera { position = EYE, target = { -1.5, -1.5, 0 } }

---Fires bursts at a few places on a ship, from the side that the camera sees.
---@param ship sunder.Body
local function rake(ship)
    local parts = ship.parts
    for _ = 1, 2 + #parts / 25 do
        local spot = parts[math.random(#parts)].position
        local from = spot + vector.normalize(EYE - spot) * 12
        for _ = 1, 24 do
            local stray = vector.create(math.random(), math.random(), math.random()) * 1.6 - vector.one * 0.8
            sunder.fire { position = from, velocity = vector.normalize(spot + stray - from) * 100, damage = 28 }
        end
    end
end

local style = sunder.setting("showStyle")
for _, stand in ipairs(STANDS) do
    local ship = sunder.spawn { blueprint = stand.blueprint, position = stand.position, style = style ~= "" and style or nil }
    if sunder.setting("showDamage") then rake(ship) end
end
