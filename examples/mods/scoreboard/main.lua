-- Each mod has a Lua state of its own, so arguments and results are copied across.
local scores = sunder.keep("scores")

sunder.provide {
    ---Adds to a line of the board, and gives its new total.
    ---@param line string
    ---@param points number
    ---@return number
    add = function(line, points)
        scores[line] = (scores[line] or 0) + points
        sunder.hud(line, line .. ": " .. scores[line], { anchor = "topRight" })
        return scores[line]
    end,

    ---@param line string
    ---@return number
    total = function(line) return scores[line] or 0 end,
}
