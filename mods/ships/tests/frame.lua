local frame = require("lib/frame")

test("frames agree with the runtime's own rotations", function()
    local part = { section = "hull", position = { 1, 2, 3 }, rotation = { pitch = 1, roll = -2 } }
    local body = sunder.spawn { parts = { part }, position = { 4, 5, 6 }, rotation = { yaw = 2.5, pitch = -0.3 } }
    local place = frame.compose(frame.new(body.position, body.rotation), frame.seat(body.parts[1]))
    local v, axis = vector.create(0.3, -2, 5), vector.create(0.6, 0, 0.8)
    near(frame.point(place, v), sunder.toWorld(body.parts[1], v), 1e-4)
    near(frame.unrotate(place, v), sunder.unrotate(body.parts[1].rotation, v), 1e-4)
    near(frame.rotate(frame.turned(vector.zero, axis, 2), v), sunder.rotate(sunder.rotation(axis, 2), v), 1e-4)
end)
