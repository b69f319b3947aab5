-- The exhibits are in halls/, a file for each topic.
local stage = require("lib/stage")
local tools = require("lib/tools")

-- Seconds for which the exhibits stand whole.
local PAUSE = 1.5

local state = sunder.keep("gallery", { tool = 1, view = 1 })
sunder.task("play", stage.play)

---@param index integer
local function choose(index)
    state.tool = index
    local names = {}
    for key, each in ipairs(tools) do
        names[key] = string.format(key == state.tool and "[%d %s]" or " %d %s ", key, each.name)
    end
    sunder.hud("tools", table.concat(names), { anchor = "top", size = 14 })
end

---@param index integer wraps around
local function look(index)
    state.view = (index - 1) % #stage.views + 1
    stage.show(state.view)
end

---@param play boolean
local function reset(play)
    if state.curtain and not sunder.reloading then state.curtain:cancel() end
    stage.reset()
    state.curtain = play and sunder.after(PAUSE, "play") or nil
end

---@param action string
---@param key string
---@param act function
local function onKey(action, key, act)
    sunder.bind(action, key)
    sunder.on("action", { action = action, pressed = true }, function() act() end)
end

for index, each in ipairs(tools) do
    onKey(each.name, tostring(index), function() choose(index) end)
end
onKey("previous", "left", function() look(state.view - 1) end)
onKey("next", "right", function() look(state.view + 1) end)
onKey("mend", "space", function() reset(false) end)
onKey("replay", "enter", function() reset(true) end)

sunder.on("click", function(e)
    if stage.isExhibit(e.body) then tools[state.tool].use(e) end
end)

stage.build()
if sunder.loading then return end
reset(true)
choose(state.tool)
sunder.hud("usage", "Click: use the tool   Left, Right: halls   Space: mend all   Enter: replay", {
    anchor = "top", size = 14, color = "#c8c8c8",
})
for index, each in ipairs(stage.views) do
    if each.id == sunder.setting("view") then look(index) end
end
