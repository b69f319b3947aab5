local track = require("tests/lib/track")
local vehicles = track.vehicles

-- Drives a car from smooth ground over the 50 m beyond z = -60 at 50 m/s. Gives its greatest vertical speed there.
local function cross(start)
    local car = sunder.spawn { blueprint = "car", velocity = { 0, 0, -50 }, position = { 0, 0, start } }
    vehicles.drive(car, { throttle = 1 })
    step(70)
    local bounce = 0
    for _ = 1, 75 do
        step()
        bounce = math.max(bounce, math.abs(car.velocity.y))
    end
    assert(car.position.z < -115 and track.isUpright(car) and vehicles.status(car).wheels == 4)
    return car, bounce
end

local function slab(length, z)
    local shape = { box = { 20, 1, length } }
    sunder.spawn { shape = shape, position = { 0, -0.5, z }, static = true, material = "concrete" }
end

-- A car goes 0.83 m in a tick, so what it meets at the start of one depends on where it began.
for _, start in { 0, 0.14, 0.28, 0.42, 0.56, 0.77 } do
    test(("at 50 m/s a car does not feel the seams between slabs, from %s m"):format(start), function()
        slab(70, -25)
        for index = 0, 49 do slab(1, -60.5 - index) end
        slab(40, -130)
        local car, bounce = cross(start)
        -- A rise at 0.14 m/s would lift it by a millimetre.
        assert(bounce < 0.14, ("%s m/s"):format(bounce))
        near(track.speed(car), 50, 2)
    end)

    for _, kind in { "fixed", "loose" } do
        test(("at 50 m/s a car keeps its wheels, speed and course over %s stones, from %s m"):format(kind, start), function()
            track.ground()
            for index = 0, 11 do
                sunder.spawn {
                    shape = { box = { 0.2, 0.04, 0.1 } }, material = "concrete", rotation = { yaw = index },
                    position = { (-1) ^ index * 0.83, 0.02, -62 - 3.1 * index }, static = kind == "fixed",
                    -- One that nothing could crush might jam on end between the floor and the road, and vault the car.
                    model = kind == "loose" and "energy" or nil,
                }
            end
            local car, bounce = cross(start)
            -- A rise at 1.4 m/s would lift it by 0.1 m, which is about the springs' sag.
            assert(bounce > 0.03 and bounce < 1.4, ("%s m/s"):format(bounce))
            assert(track.speed(car) > 45 and math.abs(car.position.x) < 2, tostring(car.position))
        end)
    end
end

for _, blueprint in { "car", "crane" } do
    test(("a %s that is moved and turned takes all its bodies along, and stays at rest"):format(blueprint), function()
        track.ground()
        local body = sunder.spawn { blueprint = blueprint }
        step(180)
        local places = {}
        for _, other in ipairs(sunder.bodies()) do
            if not other.static then places[other] = sunder.toLocal(body, other.position) end
        end
        body.position += vector.create(40, 0, -25)
        body.rotation = sunder.compose({ yaw = 2 }, body.rotation)
        step()
        for other, place in places do near(vector.magnitude(sunder.toLocal(body, other.position) - place), 0, 0.01) end
        for _ = 1, 30 do
            step()
            assert(vector.magnitude(body.velocity) < 0.1, tostring(body.velocity))
        end
    end)
end

test("a script that moves every body moves a car's tyres once, and righting a car leaves a load on a slack rope", function()
    track.ground()
    local car = sunder.spawn { blueprint = "car" }
    local crate = sunder.spawn { shape = { box = { 1, 1, 1 } }, position = { 4, 0.5, 0 } }
    step(120)
    sunder.joint { type = "rope", a = car, b = crate, length = 10 }
    for _, body in ipairs(sunder.bodies()) do
        if not body.static then body.position += vector.create(20, 0, 0) end
    end
    step(10)
    near(car.position.x, 20, 0.01)
    car.rotation = { yaw = 1.5 }
    step(10)
    near(vector.magnitude(crate.position - vector.create(24, 0.5, 0)), 0, 0.01)
    assert(vector.magnitude(car.velocity) < 0.1)
end)

test("locked tyres slide by the mean of their friction and the ground's", function()
    sunder.spawn { shape = { box = { 200, 1, 200 } }, position = { 0, -0.5, 0 }, static = true, friction = 0.1 }
    local kart = track.kart()
    for _, part in kart.parts do
        if part.section == "wheel" then part.params = { braking = 60 } end
    end
    kart.velocity = { 0, 0, -25 }
    local body = track.spawn(kart)
    vehicles.drive(body, { brake = 1 })
    step(30)
    local before = track.speed(body)
    step(60)
    near(before - track.speed(body), 9.81 * (1.7 + 0.1) / 2, 0.6)
end)
