local barn, farmyard = require("blaze/barn"), require("blaze/farmyard")

test("the barn stands while it is not lit", function()
    farmyard.spawn()
    local body = barn.spawn()
    local parts, bonds = #body.parts, #body.bonds
    step(120)
    assert(#body.parts == parts and #body.bonds == bonds)
    assert(body.load > 0.05 and body.load < 0.5, body.load)
end)

test("the roof falls over the thin posts and stays over the thick ones, because of the match", function()
    scenario("blaze")
    local body, tiles, chain = assert(sunder.find("barn")), {}, nil
    for _, part in ipairs(body.parts) do
        if part.name == "tiles" then tiles[part] = part.position end
    end
    sunder.on("sever", { name = "barn" }, function(e)
        for _, piece in ipairs(e.pieces) do
            for _, part in ipairs(piece.parts or {}) do
                if tiles[part] and not chain then chain = sunder.why(e) end
            end
        end
    end)
    local west, east
    -- The roof may come down in stages.
    repeat
        step(60)
        west, east = 0, 0
        for part, place in pairs(tiles) do
            if not part.alive or part.position.y < place.y - 0.5 then continue end
            if place.x < 0 then west += 1 else east += 1 end
        end
    until east <= 8 or sunder.time() > 90
    assert(chain, "the roof is still up")
    assert(west >= 20 and east <= 8, ("of 32 tiles each, %d are up in the west and %d in the east"):format(west, east))

    local first, texts = chain[#chain], ""
    for _, cause in ipairs(chain) do texts = texts .. cause.text .. "\n" end
    assert(first.call == "ignite" and first.file == "blaze/scenario.lua", texts)
    assert(texts:find("match") and texts:find("bale") and texts:find("thin post"), texts)
end)
