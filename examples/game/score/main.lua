-- Edit this file while `cargo run --example game` is running.

local score = sunder.keep("score", { bricks = 0, balls = 0 })

---@return nil
local function show()
    sunder.hud("score", string.format("Bricks broken: %d   Balls thrown: %d", score.bricks, score.balls))
end

--- The game hears this event, and throws one of its own avian bodies.
---@return nil
local function throw()
    score.balls = score.balls + 1
    sunder.emit("throw")
    show()
end

sunder.hud("keys", "Space throw   R restart   F5 save   F9 load   F6 record   F7 replay", { anchor = "bottomLeft" })
sunder.menu("hand", { anchor = "topRight", items = { { id = "throw", label = "Throw a ball" } } })
sunder.bind("throw a ball", "space")

sunder.on("start", throw)
sunder.on("action", { action = "throw a ball", pressed = true }, throw)
sunder.on("choose", { menu = "score:hand" }, throw)
sunder.on("break", { name = "brick" }, function()
    score.bricks = score.bricks + 1
    show()
end)
