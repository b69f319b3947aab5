-- Models as shapes. The blueprints are in content/gallery.ron.
local exhibit = require("lib/exhibit")

---@param body sunder.Body
local function act(body) exhibit.explode(body, body.center + vector.create(0.2, 0, 0.3), 0.3) end

---@type gallery.Exhibit[]
return {
    { label = "Texture and lid", act = act, body = { blueprint = "galleryUrn" } },
    { label = "A hole", act = act, body = { blueprint = "galleryRing" } },
    { label = "Open shells", act = act, body = { blueprint = "galleryChair", rotation = { yaw = 0.5 } } },
    { label = "Own proxy", act = act, body = { blueprint = "galleryArch" } },
}
