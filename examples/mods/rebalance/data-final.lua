-- This runs after every mod has had its turn, so it also reaches the sections of mods that load later.
local factor = sunder.setting("health")

-- These are copies from before the loop, so a health that a child inherits is not scaled twice.
for id, section in pairs(sunder.definitions("section")) do
    if section.health then sunder.patch("section", id, { health = section.health * factor }) end
end
