-- Four terraces, and the halls of exhibits that stand on them.
local build = require("base:lib/build")

local stage = {}

local v = vector.create
-- Of one terrace, m.
local WIDTH, RISE, DEPTH = 40, 2.2, 2.2
-- The width that the lowest row of exhibits takes, and how much more each row behind it does, m.
local SPAN, FLARE = 15, 2.6

-- From the top down, and from left to right.
local TERRACES = {
    { { id = "patterns", color = "#ffc247" }, { id = "dials", color = "#8fc4ff" } },
    { { id = "models", color = "#7fe0c8" }, { id = "ahead", color = "#d3b0ff" } },
    { { id = "strikes", color = "#ff9b7a" } },
    { { id = "bores", color = "#e6e6e6" }, { id = "fluids", color = "#b5e87a" } },
}

---Where the camera can go: the whole gallery, then each hall.
---@type { id: string, camera: sunder.CameraRig }[]
stage.views = { { id = "all", camera = { position = v(0, 7.6, 11.4), target = v(0, 3.3, -3) } } }

---@type { exhibit: gallery.Exhibit, foot: vector, color: string, view: string }[]
local places = {}

---The middle of a terrace's floor.
---@param row integer
---@return vector
local function floorOf(row) return v(0, RISE, -DEPTH) * (#TERRACES - row) end

for row, halls in ipairs(TERRACES) do
    local count, placed = 0, 0
    for _, hall in ipairs(halls) do
        count += #require("halls/" .. hall.id)
    end
    local pitch = (SPAN + FLARE * (#TERRACES - row)) / count
    for _, hall in ipairs(halls) do
        local exhibits = require("halls/" .. hall.id)
        local left = floorOf(row) + v((placed - count / 2) * pitch, 0, 0)
        for index, exhibit in ipairs(exhibits) do
            local foot = left + v((index - 0.5) * pitch, 0, 0)
            table.insert(places, { exhibit = exhibit, foot = foot, color = hall.color, view = hall.id })
        end
        local width = #exhibits * pitch
        local target = left + v(width / 2, 0.8, 0)
        local camera = { position = target + v(0, 0.2, 0.72) * width, target = target }
        table.insert(stage.views, { id = hall.id, camera = camera })
        placed += #exhibits
    end
end

-- The bodies that are not exhibits, which no tool touches and no reset removes.
---@type table<sunder.Body, boolean>
local scenery = {}

function stage.build()
    scenery[build.ground(400, "#b4b0a6")] = true
    for row = 0, #TERRACES - 1 do
        local top = floorOf(row)
        local terrace = sunder.spawn {
            shape = { box = { WIDTH, top.y, DEPTH } }, position = { 0, top.y / 2, top.z }, static = true,
            invulnerable = true, material = "concrete", color = "#cfcbc2",
        }
        scenery[terrace] = true
    end
end

---@param body sunder.Body
---@return boolean
function stage.isExhibit(body) return body.alive and not scenery[body] end

---Clears the pieces away, and puts up every exhibit whole.
function stage.reset()
    for _, body in ipairs(sunder.bodies()) do
        if stage.isExhibit(body) then sunder.despawn(body) end
    end
    for _, place in ipairs(places) do
        local def = table.clone(place.exhibit.body)
        def.name, def.position = place.exhibit.label, place.foot + v(table.unpack(def.position or { 0, 0, 0 }))
        local body = sunder.spawn(def)
        if place.exhibit.dress then place.exhibit.dress(body) end
    end
end

---Does to each exhibit what its label says.
function stage.play()
    for _, place in ipairs(places) do
        local body = sunder.find(place.exhibit.label)
        if body then place.exhibit.act(body, body.position) end
    end
end

---Moves the camera, and labels what it looks at.
---@param index integer in `stage.views`
function stage.show(index)
    local view = stage.views[index]
    sunder.camera(view.camera)
    for _, place in ipairs(places) do
        local label = place.exhibit.label
        -- On the wall below, if there is one.
        local at = place.foot + v(0, place.foot.y > 0 and -0.4 or 0, DEPTH / 2)
        local style = { at = at, color = place.color, size = index == 1 and 14 or 18 }
        sunder.hud(label, (index == 1 or view.id == place.view) and label or nil, style)
    end
end

return stage
