-- The list of tools. It holds no functions: those stay in the mod that wrote them, and lib/tool calls them.

---@class sandbox.Option
---@field id string
---@field label string?
---@field note string? faint text beside the label
---@field description string?

---@class sandbox.Entry
---@field id string `mod:id`
---@field owner string
---@field label string
---@field hint string
---@field options sandbox.Option[]

local registry = {}

---@type { tools: sandbox.Entry[] }
local state = sunder.keep("registry", { tools = {} })

---Called after each change.
---@type fun()?
registry.changed = nil

---Adds a tool, or replaces the one with its id.
---@param entry sandbox.Entry
function registry.register(entry)
    local place = #state.tools + 1
    for index, known in ipairs(state.tools) do
        if known.id == entry.id then place = index end
    end
    state.tools[place] = entry
    if registry.changed then registry.changed() end
end

---The sandbox's own tools, then those of the other loaded mods in load order.
---@return sandbox.Entry[]
function registry.list()
    local owners, tools = sunder.mods(), {}
    table.insert(owners, 1, table.remove(owners, table.find(owners, sunder.mod)))
    for _, owner in ipairs(owners) do
        for _, entry in ipairs(state.tools) do
            if entry.owner == owner then table.insert(tools, entry) end
        end
    end
    return tools
end

return registry
