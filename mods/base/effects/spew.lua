-- A round chips shards off what it hits. A blast does not: its fireball would hide them.

---@param e sunder.SpewEvent
return function(e)
    if e.kind ~= "kinetic" and e.kind ~= "pierce" then return end
    local fewest, most = sunder.get(e.body, "spewMin"), sunder.get(e.body, "spewMax")
    sunder.particles {
        position = e.at, direction = -e.direction, spread = 1, speed = 5, velocity = e.body.velocity,
        shape = "shard", count = math.random(math.min(fewest, most), most), color = e.part.color,
        size = sunder.get(e.body, "spewSize"), lifetime = sunder.get(e.body, "spewLifetime"),
    }
end
