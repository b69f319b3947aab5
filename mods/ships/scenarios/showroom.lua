-- The three hulls at rest. `--set ships.showStyle=raider` dresses them all alike; `ships.showDamage=true` rakes them.

sunder.sky("space")

local STANDS = {
    { blueprint = "frigate", position = vector.create(4, 0, -1) },
    { blueprint = "corvette", position = vector.create(-9.5, 0, 7) },
    { blueprint = "cutter", position = vector.create(-7, 0, -9) },
}
local EYE = vector.create(-24, 21, -12)

sunder.camera { position = EYE, target = { -4.8, -1, -0.5 } }

---Fires bursts at a few places on a ship, from the side that the camera sees.
---@param ship sunder.Body
local function rake(ship)
    local parts = ship.parts
    for _ = 1, 2 + #parts / 60 do
        local spot = parts[math.random(#parts)].position
        local from = spot + vector.normalize(EYE - spot) * 12
        for _ = 1, 22 do
            local stray = vector.create(math.random(), math.random(), math.random()) * 2.4 - vector.one * 1.2
            sunder.fire { position = from, velocity = vector.normalize(spot + stray - from) * 100, damage = 24 }
        end
    end
end

local style = sunder.setting("showStyle") ~= "" and sunder.setting("showStyle") or nil
for _, stand in ipairs(STANDS) do
    local ship = sunder.spawn { blueprint = stand.blueprint, position = stand.position, style = style }
    if sunder.setting("showDamage") then rake(ship) end
end
