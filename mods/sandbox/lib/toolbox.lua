-- The menus of tools and options. It turns the player's input into the event `sandbox:use`, which lib/tool hears.
local registry = require("lib/registry")

-- `options` has the chosen option of each tool, and `since` the tick in which the button went down.
---@type { tool: string, options: table<string, string>, since: integer? }
local state = sunder.keep("toolbox", { tool = "sandbox:shoot", options = {} })

---The tool in hand, and the place of its chosen option.
---@return sandbox.Entry, integer
local function current()
    local tools = registry.list()
    local tool = tools[1]
    for _, entry in ipairs(tools) do
        if entry.id == state.tool then tool = entry end
    end
    for index, option in ipairs(tool.options) do
        if option.id == state.options[tool.id] then return tool, index end
    end
    return tool, 1
end

local function draw()
    local items, tool, place = {}, current()
    for index, entry in ipairs(registry.list()) do
        local key = index <= 10 and tostring(index % 10) or nil
        items[index] = { id = entry.id, label = entry.label, note = key }
    end
    sunder.menu("tools", { anchor = "bottom", items = items, selected = tool.id })
    sunder.hud("hint", tool.hint, { anchor = "bottom", size = 14 })
    local option = tool.options[place]
    sunder.menu("options", option and { title = tool.label .. "  (Q, E)", items = tool.options, selected = option.id })
end

---@param phase "press"|"hold"|"release"|"leave"
---@param from vector?
---@param direction vector?
local function send(phase, from, direction)
    local tool, place = current()
    sunder.emit("use", {
        tool = tool.id, phase = phase, option = tool.options[place] and tool.options[place].id or "",
        from = from, direction = direction, ticks = sunder.tick() - (state.since or sunder.tick()),
    })
end

---@param id string
local function take(id)
    send("leave")
    state.tool, state.since = id, nil
    draw()
end

---@param id string
local function choose(id)
    state.options[current().id] = id
    draw()
end

for _, name in ipairs { "shoot", "grab", "spawn", "cut", "bore", "blast", "join", "erase", "time" } do
    require("tools/" .. name)
end
registry.changed = draw
draw()

sunder.takePointer(true)
sunder.bind("use the tool", "mouseLeft")
sunder.on("action", { action = "use the tool" }, function(e)
    if e.pressed and e.from then
        state.since = e.tick
        send("press", e.from, e.direction)
    elseif state.since then
        send("release", e.from, e.direction)
        state.since = nil
    end
end)
sunder.on("tick", function()
    if state.since and sunder.pressed("use the tool") then send("hold", sunder.aim()) end
end)

sunder.on("choose", { menu = "sandbox:tools" }, function(e) take(e.item) end)
sunder.on("choose", { menu = "sandbox:options" }, function(e) choose(e.item) end)

for index = 1, 10 do
    local action = ("tool %2d"):format(index)
    sunder.bind(action, tostring(index % 10))
    sunder.on("action", { action = action, pressed = true }, function()
        local tool = registry.list()[index]
        if tool then take(tool.id) end
    end)
end

for action, by in pairs { ["previous option"] = -1, ["next option"] = 1 } do
    sunder.bind(action, by < 0 and "q" or "e")
    sunder.on("action", { action = action, pressed = true }, function()
        local tool, place = current()
        if #tool.options > 0 then choose(tool.options[(place + by - 1) % #tool.options + 1].id) end
    end)
end
