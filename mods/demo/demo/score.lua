-- Hooks keep the score, and the scenario is won if every goal is met in time.

local POINTS = { crate = 10, pane = 50, statue = 100, rod = 25 }
local GOALS = { "crate", "pane", "statue", "rod" }
local TIME_LIMIT = 10

return function()
    local state = sunder.keep("demo", { score = 0, broken = {} })
    local broken = state.broken

    local function show()
        sunder.hud("score", "Score " .. state.score, { size = 26 })
        for _, goal in ipairs(GOALS) do
            local mark, color = "[ ] ", "#ffffff"
            if broken[goal] then mark, color = "[x] ", "#b8f5a0" end
            sunder.hud(goal .. "Goal", mark .. goal, { size = 16, color = color })
        end
    end

    ---@param name any a body's name, or a joint's `userData`
    local function award(name)
        if not POINTS[name] then return end
        state.score, broken[name] = state.score + POINTS[name], true
        -- Other mods hear this as `demo:score`.
        sunder.emit("score", { name = name, points = POINTS[name], total = state.score })
        show()
    end

    show()
    sunder.hud("help", "A and D push the ball. Click to hit.", { anchor = "bottom", size = 16 })
    sunder.on("break", function(e) award(e.name) end)
    sunder.on("jointBreak", function(e) award(e.userData) end)

    sunder.after(TIME_LIMIT, function()
        for _, goal in ipairs(GOALS) do
            if not broken[goal] then return sunder.finish("lost", "Time is up, and the " .. goal .. " is whole") end
        end
        sunder.finish("won", "All wrecked, for " .. state.score .. " points")
    end)
end
