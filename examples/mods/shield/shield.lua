-- Runs once for each shield section, when its body spawns.

---@param part sunder.Part
---@param params {capacity: number, recharge: number, delay: number}
---@param state table The part's own, which a save keeps.
---@return sunder.Callbacks
return function(part, params, state)
    local body = part.body
    state.charge, state.quiet = state.charge or params.capacity, state.quiet or 0

    -- This hook runs inside the hit, so what it takes from `amount` never lands.
    local hook = sunder.on("beforeDamage", { body = body }, function(hit)
        if hit.model ~= "health" or not part.alive or part.body ~= body then return end
        local soaked = math.min(hit.amount, state.charge)
        state.charge, state.quiet = state.charge - soaked, 0
        hit.amount = hit.amount - soaked
        hit.stop = hit.stop or hit.amount == 0
    end)

    ---@param dt number
    local function tick(dt)
        state.quiet += dt
        if state.quiet > params.delay then
            state.charge = math.min(state.charge + params.recharge * dt, params.capacity)
        end
        local wanted = math.ceil(4 * state.charge / math.max(params.capacity, 1))
        if wanted ~= state.glow then
            state.glow = wanted
            sunder.look(part, { glow = wanted })
        end
    end

    -- A shield that is cut off protects neither the ship nor the wreck.
    local function stop()
        hook:cancel()
        sunder.look(part, { glow = 0 })
    end

    return { tick = tick, disabled = stop, severed = stop, destroyed = stop }
end
