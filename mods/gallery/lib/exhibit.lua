-- What the halls share.
local exhibit = {}

---@class gallery.Exhibit
---@field label string also the name of its body
---@field body table what `sunder.spawn` takes; `position` is from the middle of its place on the floor
---@field act fun(body: sunder.Body, at: vector) what is done to it; `at` is where the body was put
---@field dress (fun(body: sunder.Body))? adds what is only drawn

-- Ticks in which pieces move apart.
local OPENING = 40

-- The pieces are placed and not thrown, since those that interlock would knock each other askew.
sunder.task("open", function(e, opening)
    local left = 1 - (e.tick - opening.began) / OPENING
    for _, start in ipairs(opening.starts) do
        local piece = start.piece
        if piece.alive then
            piece.position = start.position + start.away * (opening.growth * (1 - left ^ 3))
            piece.rotation, piece.velocity, piece.spin = start.rotation, vector.zero, vector.zero
        end
    end
    if left <= 0 then opening.handler:cancel() end
end)

---Breaks a body, and holds its pieces apart in the air as in an exploded drawing.
---@param body sunder.Body
---@param point vector
---@param growth number the share by which the whole grows
function exhibit.explode(body, point, growth)
    local center, floor = body.center, sunder.toWorld(body, body.bounds.min).y
    local foot = vector.create(center.x, floor - 0.2, center.z)
    sunder.set(body, "gravity", vector.zero)
    local opening = { began = sunder.tick(), growth = growth, starts = {} }
    for index, piece in ipairs(sunder.breakNow(body, point, 1)) do
        local away = piece.center - foot
        opening.starts[index] = { piece = piece, position = piece.position, rotation = piece.rotation, away = away }
    end
    opening.handler = sunder.on("tick", "open", opening)
end

---Makes an exhibit's `act` that calls `step` with each item in turn, for as long as the body lives.
---@generic T
---@param name string of its task
---@param interval number seconds
---@param items T[]
---@param step fun(body: sunder.Body, at: vector, item: T)
---@return fun(body: sunder.Body, at: vector)
function exhibit.series(name, interval, items, step)
    sunder.task(name, function(turn)
        if turn.body.alive then step(turn.body, turn.at, items[turn.index]) end
    end)
    return function(body, at)
        for index = 1, #items do
            sunder.after((index - 1) * interval, name, { body = body, at = at, index = index })
        end
    end
end

return exhibit
