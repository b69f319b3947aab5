-- error: 256 MB
sunder.after(0, function()
    local text = "x"
    while true do text ..= text end
end)
