local common = require("lib/common")

-- A joint breaks at this many times the weight, on Earth, of its lighter free end.
local MARGIN = 60

local JOINTS = {
    { id = "rope", label = "Rope" },
    { id = "rod", label = "Rod" },
    { id = "spring", label = "Spring" },
    { id = "fixed", label = "Weld" },
    { id = "hinge", label = "Hinge", description = "It turns about the normal of the second point." },
    { id = "ball", label = "Ball joint" },
}

-- The first end: a part, and a point in its frame.
---@type { part: sunder.Part?, point: vector? }
local state = sunder.keep("join", {})

local function forget()
    if state.part and state.part.alive then sunder.prop(state.part, "sandbox:pin") end
    state.part = nil
end

---@param body sunder.Body
---@return number
local function freeMass(body) return body.static and math.huge or body.mass end

---Makes the joint, if there is a first end and the pointer is on another body.
---@param use sandbox.Use
---@return boolean
local function finish(use)
    local first, hit = state.part, use.hit
    if not (first and first.alive and hit) or hit.body == first.body or (hit.body.static and first.body.static) then
        return false
    end
    local kind = common.option(JOINTS, use).id
    local mass = math.min(freeMass(first.body), freeMass(hit.body))
    local def = { type = kind, a = first, b = hit.part, anchorB = hit.point, maxForce = MARGIN * 9.81 * mass }
    if kind == "rope" or kind == "rod" or kind == "spring" then def.anchorA = sunder.toWorld(first, state.point) end
    if kind == "spring" then def.stiffness, def.damping = 40 * mass, mass end
    if kind == "hinge" then def.axis = hit.normal end
    forget()
    sunder.joint(def)
    return true
end

require("lib/tool") {
    id = "join", label = "Join", hint = "Click one body and then another, or drag between them.", options = JOINTS,
    press = function(use)
        if finish(use) then return end
        forget()
        if not use.hit then return end
        state.part, state.point = use.hit.part, sunder.toLocal(use.hit.part, use.hit.point)
        local pin = { shape = { sphere = 0.08 }, position = state.point, color = "#7fd4ff", glow = 3 }
        sunder.prop(use.hit.part, "sandbox:pin", pin)
    end,
    release = function(use) finish(use) end,
    leave = forget,
}
