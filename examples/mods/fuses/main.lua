-- Seconds from the click to the blast.
local FUSE = 3

-- A top level's locals start afresh in a load, so what changes is kept in storage.
local state = sunder.keep("fuses", { lit = 0 })

---Counts down over a point, and then blows it up. A save keeps the timer, with `point`, `id` and `left`.
---@param point vector
local function light(point)
    state.lit += 1
    local id, left = "fuse" .. state.lit, FUSE

    local function burn()
        if left > 0 then
            sunder.hud(id, left, { at = point, color = "#ff9040", size = 32 })
            left -= 1
            sunder.after(1, burn)
        else
            sunder.hud(id, nil)
            sunder.blast { position = point, radius = 3, damage = 90 }
        end
    end
    burn()
end

sunder.on("click", function(e) light(e.point) end)
