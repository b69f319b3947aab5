-- What a click does, in the order of the number keys.
local UP = vector.create(0, 1, 0)

---Half of a stroke across the view, which falls to the right.
---@param e sunder.ClickEvent
---@return vector
local function stroke(e) return sunder.rotate(sunder.lookAt(e.direction), { 0.6, -0.3, 0 }) end

---@param kind "projectile"|"blast"
---@param radius number
---@return fun(e: sunder.ClickEvent)
local function around(kind, radius)
    return function(e)
        sunder.strike(e.body, { kind = kind, point = e.point, radius = radius, direction = e.direction })
    end
end

---@type { name: string, use: fun(e: sunder.ClickEvent) }[]
return {
    { name = "projectile", use = around("projectile", 0.5) },
    {
        name = "slash",
        use = function(e)
            local from, to = e.point - stroke(e), e.point + stroke(e)
            sunder.strike(e.body, { kind = "slash", from = from, to = to, radius = 0.35, direction = e.direction })
        end,
    },
    {
        name = "blade",
        use = function(e)
            local start = e.point - stroke(e) * 2
            local from, to = start - e.direction, start + e.direction * 2
            sunder.strike(e.body, { kind = "blade", from = from, to = to, sweep = stroke(e) * 4, direction = UP })
        end,
    },
    { name = "blast", use = around("blast", 0.8) },
    {
        name = "pull",
        use = function(e)
            sunder.strike(e.body, { kind = "pull", point = e.point, radius = 1, direction = UP })
        end,
    },
    {
        name = "plane",
        use = function(e)
            local normal = vector.cross(stroke(e), e.direction)
            sunder.strike(e.body, { kind = "plane", point = e.point, normal = normal, direction = UP })
        end,
    },
    {
        name = "bore",
        use = function(e)
            local from, to = e.point - e.direction * 0.2, e.point + e.direction * 2
            sunder.bore(e.body, { from = from, to = to, radius = 0.08, flare = 1 })
        end,
    },
    {
        name = "round",
        use = function(e)
            sunder.fire {
                kind = "pierce", position = e.point - e.direction * 2, velocity = e.direction * 100, damage = 1,
                power = 2000, bore = 0.05,
            }
        end,
    },
    { name = "shatter", use = function(e) sunder.breakNow(e.body, e.point) end },
}
