-- error: good:beat
sunder.after(0, function() sunder.emit("good:beat") end)
