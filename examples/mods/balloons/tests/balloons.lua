test("a balloon that lifts 60 kg carries off a box of 45", function()
    scenario("sandbox")
    local box = sunder.spawn { blueprint = "woodenBox", position = { 0, 0.4, 30 } }
    input { menu = "sandbox:tools", item = "balloons:balloon" }
    input { from = { 0, 10, 30 }, toward = box.center, down = "mouseLeft", up = "mouseLeft" }
    step(60)
    local speed = box.velocity.y
    step(60)
    -- What is left of the lift speeds up the box and the 5 kg of the balloon.
    near(box.velocity.y - speed, 9.81 * (60 - 45) / (45 + 5), 0.2)
end)
