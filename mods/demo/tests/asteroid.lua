test("asteroid: the beam cuts it into two halves, which drift apart", function()
    scenario("asteroid")
    local rock, half, outcome = sunder.find("asteroid"), nil, nil
    local whole = rock.volume
    sunder.on("sever", function(e)
        if e.pieces[1].volume > whole / 4 then half = e.pieces[1] end
    end)
    sunder.on("finish", function(e) outcome = e.outcome end)
    step(840)
    assert(half and outcome == "won")
    -- The kerf is about 1.1 m wide, through a waist of about 6.5 m radius.
    near(whole - rock.volume - half.volume, 1.1 * math.pi * 6.5 ^ 2, 60)
    assert(vector.dot(half.velocity - rock.velocity, half.center - rock.center) > 0)
    near((half.velocity * half.mass + rock.velocity * rock.mass) / rock.mass, vector.zero, 0.01)
end)
