-- error: despawn
local function clear() for _, body in sunder.bodies() do sunder.despawn(body) end end
for _, event in { "contact", "damage", "break", "sever", "jointBreak", "roundHit" } do
    sunder.on(event, clear)
    sunder.on(event, function(e) return e.body and e.body.position end)
end
sunder.on("beforeDamage", clear)
sunder.on("tick", function()
    local a = sunder.spawn { shape = { sphere = 1 }, toughness = 1, velocity = { 50, 0, 0 } }
    local b = sunder.spawn { shape = { sphere = 1 }, toughness = 1, position = { 2.1, 0, 0 } }
    sunder.joint { type = "rope", a = a, b = b, maxForce = 1, collide = true }
    sunder.fire { position = { 0, 2, 0 }, velocity = { 0, -500, 0 }, damage = 100 }
end)
