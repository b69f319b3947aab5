-- The five regions and the plane cut, each on the same slab, which stands on its anchored foot.
local v = vector.create
local FORWARD = v(0, 0, 1)

---@param label string
---@param aim fun(at: vector): sunder.StrikeDef
---@return gallery.Exhibit
local function slab(label, aim)
    return {
        label = label,
        body = {
            shape = { box = { 1.5, 1.6, 0.2 } }, position = { 0, 0.8, 0 }, material = "brick",
            fracture = { cells = 90, seed = 3, anchor = { "-y" } },
        },
        act = function(body, at) sunder.strike(body, aim(at)) end,
    }
end

return {
    slab("Projectile", function(at)
        return { kind = "projectile", point = at + v(0, 0.1, 0), radius = 0.5, direction = FORWARD, speed = 1.5 }
    end),
    slab("Slash", function(at)
        local from, to = at + v(-0.35, -0.2, 0), at + v(0.6, 0.75, 0)
        return { kind = "slash", from = from, to = to, radius = 0.33, direction = FORWARD, speed = 1.5 }
    end),
    slab("Blade", function(at)
        local from, to = at + v(-1, 0.6, -0.5), at + v(-1, 0.6, 0.5)
        return { kind = "blade", from = from, to = to, sweep = v(2, -0.8, 0), direction = v(0.3, 1, -0.4) }
    end),
    slab("Blast", function(at)
        return { kind = "blast", point = at + v(0.4, 0.5, 0.2), radius = 1, direction = -FORWARD, speed = 1 }
    end),
    slab("Pull", function(at)
        -- A pull spares the bonds that lie along it, so it needs a low threshold to free anything.
        return { kind = "pull", point = at + v(0, 0.8, 0), radius = 1.1, direction = v(0, 1, 0) }
    end),
    slab("Plane", function(at)
        return { kind = "plane", point = at + v(0, 0.15, 0), normal = v(-0.5, 1, 0.3), direction = v(0.2, 1, -0.4) }
    end),
}
