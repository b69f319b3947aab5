-- A way to win each job.
local Bot = require("./bot")

local routes = {}

function routes.heistWorkshop(bot)
    bot:run { { 0, 1.3 } }
    bot:breach(0, 0)
    bot:run { { 0, -5.9 } }
    bot:take("Payroll")
    bot:run { { 8.6, -6.3 } }
    bot:take("Rally cup")
    bot:run { { 1.5, -6.2 }, { 0, -2 }, { 0, 13.5 } }
end

function routes.heistGallery(bot)
    local guard = sunder.find("guard1")
    Bot.await(function() return guard.position.x > 10 end, "the guard to pass")
    bot:run { { -7.5, 9 }, { -7.5, -2.7 } }
    bot:breach(-7.5, -4)
    bot:run { { -7.5, -6.5 }, { -6.3, -6.5 } }
    bot:breach(-5, -6.5)
    bot:run { { 0, -6.5 } }
    bot:fire("shotgun", vector.create(0, 1.5, -9))
    bot:run { { 3.7, -6.5 } }
    bot:breach(5, -6.5)
    bot:run { { 10, -6.5 } }
    bot:fire("shotgun", vector.create(10, 1.5, -9))
    step(90)
    bot:run { { 10, -7.4 } }
    bot:take("Golden cat")
    bot:run { { 7, -6.5 }, { 3, -6.5 }, { 0, -7.4 } }
    bot:take("Blue Halcyon")
    bot:run { { -3, -6.5 }, { -7, -6.5 }, { -9.3, -8.5 } }
    bot:take("The Last Sunset")
    bot:run { { -7.5, -5.5 }, { -7.5, 14 } }
end

-- It blows a hole behind each room while the outer guard is at the front, and shoots a guard who bars its way.
function routes.heistBank(bot)
    local guard = sunder.find("guard2")
    Bot.await(function() return guard.position.x < -14 and guard.position.z > -8 end, "the guard to pass")
    bot:run { { 16, 11 }, { 16, -17.6 } }
    for _, x in ipairs { 10, 2, -6 } do
        bot:run { { x, -17.6 } }
        bot:fire("charges", vector.create(x, 1.1, -16))
    end
    bot:run { { -17, -26 } }
    bot:choose("shotgun")
    Bot.await(function() return not sunder.find("charge") end, "the last charge")
    step(20)
    bot.isArmed = true
    bot:run { { -6, -18 }, { -6, -15 }, { -6.8, -14 } }
    bot:take("Sapphire")
    bot:run { { -6, -15 }, { -6, -17 }, { 2, -18.5 }, { 2, -15 }, { 1, -13.2 } }
    bot:take("Gold bars")
    bot:run { { 2, -15 }, { 2, -17 }, { 10, -17.5 }, { 10, -15 }, { 9.2, -14 } }
    bot:take("Bearer bonds")
    bot:run { { 10, -15 }, { 10, -17 }, { 15, -17.5 }, { 15, 11 }, { -3, 14 } }
end

return routes
