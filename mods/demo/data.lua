-- Definitions that are easier to compute than to write out: a crate breaks into three planks a side.
local SIDES = {
    { yaw = 0 }, { yaw = math.pi / 2 }, { yaw = math.pi }, { yaw = -math.pi / 2 },
    { pitch = math.pi / 2 }, { pitch = -math.pi / 2 },
}

local planks = {}
for _, turn in ipairs(SIDES) do
    for row = -1, 1 do
        table.insert(planks, {
            shape = { box = { 0.7, 0.21, 0.045 } },
            position = sunder.rotate(turn, { 0, 0.235 * row, 0.375 }),
            rotation = turn,
            color = row == 0 and "#96622f" or "#c08f54",
        })
    end
end
sunder.patch("blueprint", "crate", { pieces = planks })
