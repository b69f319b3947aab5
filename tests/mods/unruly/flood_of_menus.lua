-- error: 32 menus
for number = 1, 1e9 do sunder.menu(`menu{number}`, { items = { { id = "a" } } }) end
