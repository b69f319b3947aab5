-- A camera for a fight with no player: it looks over one ship's shoulder at its nearest enemy.
-- Placing a camera undoes the viewer's orbit, so a key swaps that for a chase which is placed once.

local geometry = require("lib/geometry")
local roster = require("lib/roster")

local director = {}

-- Where the camera sits, in metres behind, above and beside the ship.
local BEHIND, ABOVE, BESIDE = 38, 18, 16
-- The share of the way to its place that the camera moves in a tick.
local EASE = 0.04

---@param side string
---@return Ship? ship The side's oldest that is still in the fight.
local function flagship(side)
    for _, ship in ipairs(roster.ships) do
        if ship.side == side and not ship.neutralized then return ship end
    end
    return nil
end

---@param free boolean
local function showHint(free)
    local hint = free and "Drag to orbit   V director's camera" or "V free camera"
    sunder.hud("camera", hint, { anchor = "bottom", color = "#8895a5", size = 16 })
end

---@param side string
function director.follow(side)
    local state = sunder.keep("director", { free = false })

    sunder.bind("freeCamera", "v")
    showHint(state.free)
    sunder.on("action", { action = "freeCamera", pressed = true }, function()
        state.free, state.chased, state.position, state.target = not state.free, nil, nil, nil
        showHint(state.free)
    end)

    ---@param ship Ship
    local function chase(ship)
        if ship == state.chased or not ship.body.alive then return end
        state.chased = ship
        sunder.camera { follow = ship.body, position = vector.create(BESIDE, ABOVE, BEHIND) * 1.5 }
    end

    ---@param ship Ship
    local function direct(ship)
        local enemy = roster.enemies(ship)[1]
        if not enemy then return end
        local toward = geometry.direction(enemy.center - ship.center)
        local place = ship.center - toward * BEHIND + geometry.UP * ABOVE + vector.cross(toward, geometry.UP) * BESIDE
        local focus = vector.lerp(ship.center, enemy.center, 0.4)
        state.position = vector.lerp(state.position or place, place, EASE)
        state.target = vector.lerp(state.target or focus, focus, EASE)
        sunder.camera { position = state.position, target = state.target }
    end

    sunder.on("tick", function()
        local ship = flagship(side)
        if not ship then return end
        if state.free then chase(ship) else direct(ship) end
    end)
end

return director
