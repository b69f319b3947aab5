-- error: limit
sunder.on("spawn", function(e)
    sunder.despawn(e.body)
    for _ = 1, 2 do sunder.spawn { shape = { sphere = 1 }, static = true } end
end)
sunder.spawn { shape = { sphere = 1 } }
