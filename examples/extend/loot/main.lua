sunder.on("break", { name = "chest" }, function()
    print("the chest held", sunder.game.award("hoard"), "gold")
end)
