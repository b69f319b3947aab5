test("only a high break scores, with or without the scoreboard", function()
    local points = 0
    sunder.on("trick_shots:trick", function(e) points = points + e.points end)
    for _, height in ipairs { 0.5, 3 } do
        sunder.breakNow(sunder.spawn { shape = { sphere = 0.2 }, position = { 0, height, 0 } })
    end
    step()
    assert(points == 30)

    local board = sunder.use("scoreboard")
    if board then assert(board.total("Trick shots") == 30) end
end)
