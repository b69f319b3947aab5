-- Other mods add their tools in their own main.lua, through `require("sandbox:lib/tool")`.
sunder.provide { register = require("lib/registry").register }

if sunder.setting("everywhere") then require("lib/toolbox") end
