local track = require("tests/lib/track")
local vehicles = track.vehicles

-- How far a whole car and a harmed one get in that many ticks, m.
local function race(harm, ticks)
    track.ground()
    local whole, harmed = track.spawn("car"), track.spawn { blueprint = "car", position = { 300, 0, 0 } }
    harm(harmed)
    step(60)
    local distances = { [whole] = 0, [harmed] = 0 }
    for car in distances do vehicles.drive(car, { throttle = 1 }) end
    for _ = 1, ticks do
        step()
        for car in distances do distances[car] += track.speed(car) / 60 end
    end
    return distances[whole], distances[harmed], harmed
end

test("a damaged engine smokes, and pulls as much as it has left", function()
    local whole, harmed, car = race(function(body)
        local engine = track.part(body, "engine")
        for _ = 1, 6 do sunder.damage(engine, 0.1 * engine.maxHealth) end
    end, 60)
    near(vehicles.status(car).power, 1 - 0.75 * 0.6, 0.03)
    near(harmed / whole, 1 - 0.75 * 0.6, 0.1)
    assert(track.part(car, "engine").emitters.smoke)
end)

test("with no gearbox it reaches only the redline of first gear", function()
    local whole, harmed, car = race(function(body) sunder.despawn(track.part(body, "gearbox")) end, 480)
    near(track.speed(car), 650 / 16 * 0.36, 0.6)
    assert(harmed < 0.7 * whole)
end)

test("with no engine it rolls on, steers and brakes", function()
    local car = track.seated("car")
    track.hold("w", 180)
    local before = track.speed(car)
    sunder.breakNow(track.part(car, "engine"))
    track.hold({ "w", "a" }, 60)
    assert(not vehicles.status(car).running and car.velocity.x < -2)
    assert(track.speed(car) < before and track.speed(car) > 0.6 * before)
    for _ = 1, 180 do
        if track.speed(car) > 0.1 then track.hold("s", 1) end
    end
    near(track.speed(car), 0, 0.1)
end)

test("a blow tears a wheel off, and the car limps on", function()
    local whole, harmed, car = race(function(body) sunder.impulse(track.tyres(body)[1], { -12000, 0, 0 }) end, 180)
    assert(vehicles.status(car).wheels == 3 and vehicles.status(car).running)
    assert(harmed > 0.15 * whole and harmed < 0.9 * whole, ("%s m against %s m"):format(harmed, whole))
end)

test("a tyre comes off with its hub", function()
    local car = track.seated("car")
    sunder.breakNow(track.part(car, "rearHubLeft"))
    step(2)
    assert(vehicles.status(car).wheels == 3 and #track.tyres(car) == 3)
end)

test("a tyre that is despawned no longer counts", function()
    local car = track.seated("car")
    sunder.despawn(track.tyres(car)[1])
    step(2)
    assert(vehicles.status(car).wheels == 3)
end)

test("a crash at 50 km/h shortens the car and weakens its engine, but it drives away", function()
    track.ground()
    sunder.spawn { shape = { box = { 20, 4, 2 } }, position = { 0, 2, -5 }, static = true, material = "concrete" }
    local car = sunder.spawn { blueprint = "car", velocity = { 0, 0, -14 } }
    local front = car.bounds.min.z
    step(120)
    local status = vehicles.status(car)
    assert(car.bounds.min.z > front + 0.1, ("the front went from %s to %s"):format(front, car.bounds.min.z))
    assert(status.running and status.power < 0.95, ("power %s"):format(status.power))
    vehicles.drive(car, { throttle = -1 })
    step(120)
    assert(track.speed(car) < -3)
end)
