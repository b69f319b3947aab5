-- Where a thrown drop lands. Rays along chords of its parabola find the surface, and a quadratic finds the point.
local arc = {}

-- Rays that one drop may cast.
local RAYS = 12
-- Chord n of these ends at (n / CHORDS)² of the flight, so they are shortest where most drops land.
local CHORDS = 7
-- How far off a part the solved point may be and still count as on it, and the step past a surface, m.
local SLACK = 0.03

---@class fluids.Arc
---@field from vector
---@field velocity vector
---@field gravity vector

---@class fluids.Landing
---@field time number seconds of flight
---@field point vector
---@field normal vector
---@field part sunder.Part

---@param path fluids.Arc
---@param time number
---@return vector
function arc.at(path, time) return path.from + path.velocity * time + path.gravity * (time * time / 2) end

---When an arc enters a plane from the side that its normal points to; nil if it never does.
---@param path fluids.Arc
---@param point vector
---@param normal vector
---@return number?
function arc.crossing(path, point, normal)
    local height = vector.dot(path.from - point, normal)
    local rise, pull = vector.dot(path.velocity, normal), vector.dot(path.gravity, normal)
    local squared = rise * rise - 2 * pull * height
    if squared < 0 then return nil end
    -- Two forms of the falling root, each used where it does not cancel. The first also holds with no gravity.
    local closing = math.sqrt(squared)
    local time = rise < 0 and 2 * height / (closing - rise) or -(rise + closing) / pull
    return time >= 0 and time < math.huge and time or nil
end

---@param path fluids.Arc
---@param hit sunder.RayHit
---@return fluids.Landing?
local function solve(path, hit)
    local time = arc.crossing(path, hit.point, hit.normal)
    if not time then return nil end
    local point = arc.at(path, time)
    -- A chord runs under its arc, so it can clip an edge that the drop clears.
    local onPart = sunder.closest(hit.part, point)
    if not onPart or vector.magnitude(onPart - point) > SLACK then return nil end
    return { time = time, point = onPart, normal = hit.normal, part = hit.part }
end

---The first surface on an arc, as things stand now. It passes through `source` and the pieces of the same body, which
---still cover a wound when it opens.
---@param path fluids.Arc
---@param duration number seconds
---@param source sunder.Body?
---@return fluids.Landing?
function arc.land(path, duration, source)
    local origin, ignore = source and source.origin, source
    local from, chord = path.from, 1
    for _ = 1, RAYS do
        local to = arc.at(path, duration * (chord / CHORDS) ^ 2)
        local length = vector.magnitude(to - from)
        local hit = length > 1e-4 and sunder.raycast(from, to - from, length, ignore) or nil
        local landing = hit and hit.distance > 0 and hit.body.origin ~= origin and solve(path, hit)
        if landing then return landing end
        if hit then ignore = hit.body end
        if hit and hit.distance + SLACK < length then
            from = hit.point + (to - from) * (SLACK / length)
        elseif chord < CHORDS then
            from, chord = to, chord + 1
            -- The next chord may well land on what this one only clipped.
            if ignore and ignore.origin ~= origin then ignore = source end
        else
            return nil
        end
    end
    return nil
end

return arc
