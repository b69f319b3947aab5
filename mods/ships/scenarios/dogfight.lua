-- The player's ship against a patrol of three raiders.

sunder.sky("space")

local player = sunder.spawn {
    name = "Resolute",
    blueprint = sunder.setting("playerShip"),
    style = "navy",
    velocity = { 0, 0, -6 },
    userData = { side = "navy", pilot = "player" },
}

-- It is one against three, so the player takes a third of the damage.
sunder.on("beforeDamage", { body = player }, function(hit) hit.amount = hit.amount / 3 end)

-- The cutters come first. The corvette holds back, so that they do not all arrive together. None starts under the
-- player's guns.
local RAIDERS = {
    { name = "Gnat", blueprint = "cutter", position = { -130, 15, -170 }, delay = 4 },
    { name = "Tick", blueprint = "cutter", position = { 160, -10, -230 }, delay = 14 },
    { name = "Jackal", blueprint = "corvette", position = { 10, 90, -320 }, delay = 28 },
}

for _, raider in ipairs(RAIDERS) do
    local x, y, z = table.unpack(raider.position)
    sunder.spawn {
        name = raider.name,
        blueprint = raider.blueprint,
        style = "raider",
        position = raider.position,
        rotation = { yaw = -math.pi / 2 },
        userData = {
            side = "raiders",
            pilot = "ai",
            engageDelay = raider.delay,
            patrol = { { x + 60, y, z }, { x, y, z + 80 }, { x - 60, y, z } },
        },
    }
end

local state = sunder.keep("dogfight", { left = #RAIDERS })
sunder.on("ships:defeated", function(e)
    if e.body == player then return sunder.finish("lost", "Resolute is out of the fight") end
    if e.side == "raiders" then state.left -= 1 end
    if state.left == 0 then sunder.finish("won", "The patrol is beaten") end
end)
