-- Hooks keep the score, and end the scenario once every goal is met.

local POINTS = { crate = 10, pane = 50, statue = 100, rod = 25 }
local GOALS = { "crate", "pane", "statue", "rod" }

return function()
    local score, broken = 0, {}

    local function show()
        sunder.hud("score", "Score " .. score, { anchor = "topLeft", size = 34 })
        for _, goal in ipairs(GOALS) do
            local count = broken[goal]
            local text = string.format("%s %s", count and "[x]" or "[ ]", goal)
            sunder.hud(goal .. "Goal", text, { anchor = "topLeft", size = 18, color = count and "#b8f5a0" or "#ffffff" })
        end
    end

    ---@param name any a body's name, or a joint's `userData`
    local function award(name)
        if not POINTS[name] then return end
        score, broken[name] = score + POINTS[name], true
        -- Other mods hear this as `demo:score`.
        sunder.emit("score", { name = name, points = POINTS[name], total = score })
        show()
    end

    show()
    sunder.hud("help", "A and D push the ball. Click to hit.", { anchor = "bottom", size = 16 })
    sunder.on("break", function(e) award(e.name) end)
    sunder.on("jointBreak", function(e) award(e.userData) end)

    local referee
    referee = sunder.every(3, function()
        for _, goal in ipairs(GOALS) do
            if not broken[goal] then return end
        end
        referee:cancel()
        sunder.finish("won", "All wrecked, for " .. score .. " points")
    end)
end
