-- What several tools need.
local common = {}

---The chosen option, with whatever fields its tool gave it.
---@param options table[]
---@param use sandbox.Use
---@return table
function common.option(options, use)
    for _, option in ipairs(options) do
        if option.id == use.option then return option end
    end
    return options[1]
end

---What is under the pointer, unless it is invulnerable, as the ground is.
---@param use sandbox.Use
---@return sunder.RayHit?
function common.target(use)
    return use.hit and not use.hit.body.invulnerable and use.hit or nil
end

---Draws a dotted line for a moment.
---@param from vector
---@param to vector
---@param size number of a dot, m
---@param color string
function common.trace(from, to, size, color)
    for dot = 0, 16 do
        sunder.particles {
            position = from + (to - from) * (dot / 16), count = 1, speed = 0, gravity = 0, variety = 0,
            lifetime = 0.03, size = size, color = color, glow = 4,
        }
    end
end

return common
