-- The default scenario. Each file that it requires builds one thing.
local build = require("base:lib/build")

build.ground()
local gantry = assert(sunder.find("gantry"))

require("demo/ball")(gantry)
require("demo/targets")()
require("demo/statue")(vector.create(3.7, 0, 0))
require("demo/rod")(vector.create(-5.4, 0, -3.2))
require("demo/score")()
