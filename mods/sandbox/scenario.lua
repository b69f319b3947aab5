-- The yard's bodies are listed in content/sandbox.ron.
require("base:lib/build").ground()
require("lib/toolbox")
sunder.inspector(true)
