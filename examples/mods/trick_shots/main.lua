-- `scoreboard` is optional: if it is loaded it has already run, and if not, `use` gives nil.
local board = sunder.use("scoreboard")

-- Metres up at which a break counts.
local HIGH = 2

sunder.on("break", function(e)
    if e.point.y < HIGH then return end
    local points = math.floor(10 * e.point.y)
    sunder.emit("trick", { points = points })
    if board then
        board.add("Trick shots", points)
    else
        sunder.hud("trick", "Trick shot: " .. points, { anchor = "topRight" })
    end
end)
