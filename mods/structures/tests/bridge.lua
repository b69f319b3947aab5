local truss = require("bridge/truss")

test("the truss stands under its own weight, with strength to spare", function()
    local bridge = sunder.spawn { blueprint = "trussBridge" }
    local parts = #bridge.parts
    step(60)
    assert(#bridge.parts == parts and bridge.load > 0.02 and bridge.load < 0.5, bridge.load)
end)

test("the top chord buckles at the force that statics gives, between Euler's loads for pinned and for fixed ends", function()
    scenario("bridge")
    local weight, first, load = sunder.find("bridge").mass * 9.81, nil, nil
    sunder.on("bondBreak", function(e) first = first or e end)
    sunder.on("structures:bridgeFailed", function(e) load = e end)
    while not load do step(10) end
    assert(load.member == "top chord" and load.mode == "buckling")

    -- The middle panel's two joists share the load, and the two sides share the moment at either of them.
    local span, bar = truss.PANELS * truss.PANEL, sunder.setting("bridgeBar")
    local arm = (span - truss.PANEL) / 2
    local moment = load.tonnes * 9810 / 2 * arm + weight * arm * (span - arm) / (2 * span)
    local force = first.stress * bar ^ 2
    near(force, moment / truss.DEPTH / 2, 0.1 * force)
    local pinned = math.pi ^ 2 * 205e9 * bar ^ 4 / 12 / truss.PANEL ^ 2
    assert(force > pinned and force < 4 * pinned)
end)
