-- What the halls share.
local exhibit = {}

---@class gallery.Exhibit
---@field label string also the name of its body
---@field body table what `sunder.spawn` takes; `position` is from the middle of its place on the floor
---@field act fun(body: sunder.Body, at: vector) what is done to it; `at` is where the body was put
---@field dress (fun(body: sunder.Body))? adds what is only drawn

-- Ticks in which pieces move apart.
local OPENING = 40

---Breaks a body, and holds its pieces apart in the air as in an exploded drawing.
---@param body sunder.Body
---@param point vector
---@param growth number the share by which the whole grows
function exhibit.explode(body, point, growth)
    local center, floor = body.center, sunder.toWorld(body, body.bounds.min).y
    local foot = vector.create(center.x, floor - 0.2, center.z)
    sunder.set(body, "gravity", vector.zero)
    local starts = {}
    for _, piece in ipairs(sunder.breakNow(body, point, 1)) do
        starts[piece] = { position = piece.position, rotation = piece.rotation, away = piece.center - foot }
    end
    -- They are placed and not thrown, since pieces that interlock would knock each other askew.
    local began, opening = sunder.tick(), nil
    opening = sunder.on("tick", function(e)
        local left = 1 - (e.tick - began) / OPENING
        for piece, start in pairs(starts) do
            if piece.alive then
                piece.position = start.position + start.away * (growth * (1 - left ^ 3))
                piece.rotation, piece.velocity, piece.spin = start.rotation, vector.zero, vector.zero
            end
        end
        if left <= 0 and opening then opening:cancel() end
    end)
end

---Calls `act` with each item in turn, for as long as the body lives.
---@generic T
---@param body sunder.Body
---@param interval number seconds
---@param items T[]
---@param act fun(item: T)
function exhibit.series(body, interval, items, act)
    for index, item in ipairs(items) do
        sunder.after((index - 1) * interval, function()
            if body.alive then act(item) end
        end)
    end
end

return exhibit
