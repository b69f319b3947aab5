-- Runs once for each shield section, when its body spawns.

---@param part sunder.Part
---@param params {capacity: number, recharge: number, delay: number}
---@return sunder.Callbacks
return function(part, params)
    local body, charge, quiet, glow = part.body, params.capacity, 0, nil

    -- This hook runs inside the hit, so what it takes from `amount` never lands.
    local hook = sunder.on("beforeDamage", { body = body }, function(hit)
        if hit.model ~= "health" or not part.alive or part.body ~= body then return end
        local soaked = math.min(hit.amount, charge)
        charge, quiet = charge - soaked, 0
        hit.amount = hit.amount - soaked
        hit.stop = hit.stop or hit.amount == 0
    end)

    ---@param dt number
    local function tick(dt)
        quiet = quiet + dt
        if quiet > params.delay then charge = math.min(charge + params.recharge * dt, params.capacity) end
        local wanted = math.ceil(4 * charge / math.max(params.capacity, 1))
        if wanted ~= glow then
            glow = wanted
            sunder.look(part, { glow = glow })
        end
    end

    -- A shield that is cut off protects neither the ship nor the wreck.
    local function stop()
        hook:cancel()
        sunder.look(part, { glow = 0 })
    end

    return { tick = tick, disabled = stop, severed = stop, destroyed = stop }
end
