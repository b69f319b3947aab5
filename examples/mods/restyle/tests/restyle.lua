test("every hull wears the new mast on its tips, and no rule that the new style left out", function()
    for index, blueprint in ipairs { "cutter", "corvette", "frigate" } do
        local masts = 0
        for _, plate in ipairs(sunder.spawn { blueprint = blueprint, position = { 30 * index, 0, 0 } }.plates) do
            if plate.decor == "navyMast" then
                assert(plate.relief == "spur" or plate.relief == "peak")
                masts = masts + 1
            else
                assert(plate.decor == nil or plate.decor == "navyRail")
            end
        end
        assert(masts > 0, blueprint)
    end
end)
