test("a click blows up that point three seconds later", function()
    sunder.spawn { shape = { box = { 2, 2, 2 } }, static = true }
    local blasts = {}
    sunder.on("blast", function(e) table.insert(blasts, e.point) end)
    input { from = { 0, 9, 0 }, toward = { 0, 0, 0 }, click = true }
    step(180)
    assert(#blasts == 0)
    step(2)
    assert(#blasts == 1)
    near(blasts[1], { 0, 1, 0 }, 1e-3)
end)
