-- Charge some of the tower's nine columns, and fire. It must come down inside the plot, and fewer charges are better.
local site = require("clearance/site")

local PAR = 4
-- The share of the tower that must be down, and inside the plot.
local ENOUGH = 0.9
-- Seconds between charges, and from the last one to the verdict.
local DELAY, SETTLING = 0.15, 10

local tower = site.spawn()
local columns = {}
for _, part in ipairs(tower.parts) do
    if part.name and not part.anchored then columns[part.name] = part end
end
local state = sunder.keep("clearance", { charged = {}, fired = false })

---The engineer's forecast, and the buttons.
local function show()
    local gone = {}
    for _, name in ipairs(state.charged) do
        table.insert(gone, columns[name])
    end
    sunder.hud("charges", `Charges: {#gone} (par {PAR})`, { size = 26 })
    sunder.hud("order", #gone > 0 and "Firing order: " .. table.concat(state.charged, ", ") or nil)
    local forecast = #gone > 0 and sunder.whatIf(gone)
    local text = forecast and (#forecast.loose > 0 and "Nothing would hold it up"
        or string.format("What is left would be at %.0f%% of its strength", 100 * forecast.load))
    sunder.hud("forecast", text or nil)
    sunder.menu("fire", #gone > 0 and { anchor = "bottom", items = { { id = "fire", label = "Fire", note = "F" } } } or nil)
end

---@param name string a column's
local function toggle(name)
    local index = table.find(state.charged, name)
    if index then table.remove(state.charged, index) else table.insert(state.charged, name) end
    local belt = { shape = { box = { 0.6, 0.4, 0.6 } }, color = "#e5352b", glow = 1.5 }
    sunder.prop(columns[name], "charge", not index and belt or nil)
    show()
end

local function fire()
    if state.fired or #state.charged == 0 then return end
    state.fired = true
    sunder.menu("fire", nil)
    sunder.hud("help", nil)
    for index, name in ipairs(state.charged) do
        sunder.after(index * DELAY, "detonate", name)
    end
    sunder.after(#state.charged * DELAY + SETTLING, "judge")
end

-- A cutting charge takes out its own column and nothing else.
sunder.task("detonate", function(name)
    local column = columns[name]
    if not column.alive then return end
    sunder.blast { position = column.position, radius = 1.2, force = 1 }
    sunder.despawn(column)
end)

sunder.task("judge", function()
    local inside, down = site.survey(tower)
    local count = #state.charged
    sunder.emit("cleared", { inside = inside, down = down, charges = count })
    if down < ENOUGH then
        sunder.finish("lost", string.format("%.0f%% of it is still up", 100 * (1 - down)))
    elseif inside < ENOUGH then
        sunder.finish("lost", string.format("%.0f%% of it fell outside the plot", 100 * (1 - inside)))
    else
        local score = count == PAR and "par" or count < PAR and `{PAR - count} under par` or `{count - PAR} over par`
        sunder.finish("won", string.format("%.0f%% inside the plot, with %d charges: %s", 100 * inside, count, score))
    end
end)

-- A click places a charge, so it must not also hit.
sunder.on("beforeDamage", { kind = "script" }, function(e) e.amount = 0 end)
sunder.on("click", function(e)
    if not state.fired and e.part.alive and columns[e.part.name or ""] then toggle(e.part.name) end
end)
sunder.bind("fire", "f")
sunder.on("action", { action = "fire", pressed = true }, fire)
sunder.on("choose", { menu = "structures:fire" }, fire)

sunder.hud("help", "Click columns of the ground floor to charge them. Fell the tower inside the yellow line.", { anchor = "bottom", size = 16 })
sunder.on("start", function()
    show()
    for name in string.gmatch(string.upper(sunder.setting("clearancePlan")), "%w+") do
        assert(columns[name], `clearancePlan names the column {name}; they are A1 to C3`)
        toggle(name)
    end
    fire()
end)
