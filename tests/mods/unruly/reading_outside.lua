-- error: leaves the mod
-- The test puts secret.lua, secret.obj and secret.wav two folders up, and writes that folder into the last path.
for _, stem in { "../../secret", "..\\..\\secret", "a/../../../secret", "good:../../secret", "<outside>secret" } do
    assert(not pcall(require, stem) and not pcall(require, stem .. ".lua"), "ESCAPED")
    assert(not pcall(sunder.spawn, { shape = { mesh = stem .. ".obj" } }), "ESCAPED")
    assert(not pcall(sunder.spawnFrom, "good", { shape = { mesh = stem .. ".obj" } }), "ESCAPED")
    assert(not pcall(sunder.sound, { file = stem .. ".wav" }), "ESCAPED")
end
require("../../secret")
