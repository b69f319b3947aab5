-- The drone circles the asteroid's waist, and carves wherever its beam lands.
local ORBIT = 11 -- m
local TURN = 3 -- rad/s
local KERF = 0.55 -- the radius of each bite, m
local ACROSS = vector.create(1, 0, 0)

sunder.sky("space")
local rock, drone = assert(sunder.find("asteroid")), assert(sunder.find("drone"))
local whole, state = rock.volume, sunder.keep("asteroid", { mined = 0, angle = 0 })

---Draws the beam down from the drone, and throws sparks where it lands.
---@param hit sunder.RayHit
local function shine(hit)
    local length = vector.magnitude(hit.point - drone.position)
    sunder.prop(drone.parts[1], "beam", {
        shape = { cylinder = { 0.07, length } }, position = { 0, -length / 2, 0 }, color = "#7fe9ff", glow = 4,
    })
    sunder.particles {
        position = hit.point, direction = drone.position - hit.point, spread = 0.4, shape = "spark", count = 4,
        speed = 9, lifetime = 1.2, size = 0.07, color = "#ffe9a8", endColor = "#ff5a14", glow = 8,
    }
end

local mining = sunder.on("tick", function(e)
    state.angle += TURN * e.dt
    local angle = state.angle
    local up = vector.create(0, math.cos(angle), math.sin(angle))
    drone.position, drone.rotation = up * ORBIT, sunder.rotation(ACROSS, angle)
    local hit = sunder.raycast(up * (ORBIT - 1.2), -up, 2 * ORBIT)
    if not hit then return end
    shine(hit)
    sunder.heat(hit.body, hit.point, 2 * KERF, 370)
    state.mined += sunder.carve(hit.body, hit.point, KERF)
    sunder.hud("mined", string.format("Mined %.0f of %.0f cubic metres", state.mined, whole))
end)

sunder.task("win", function() sunder.finish("won", "The asteroid is in two") end)

-- Chips come off on the way. The cut is through when a large piece does.
local waiting
waiting = sunder.on("sever", { body = rock }, function(e)
    local half = e.pieces[1]
    if half.volume < whole / 4 then return end
    mining:cancel()
    waiting:cancel()
    sunder.prop(drone.parts[1], "beam", nil)
    -- Equal and opposite pushes, off centre, so that the halves open like a book.
    local push = vector.normalize(half.center - rock.center) * 0.4 * half.mass
    sunder.impulse(half, push, { 0, 0, 7 })
    sunder.impulse(rock, -push, { 0, 0, 7 })
    sunder.after(5, "win")
end)
