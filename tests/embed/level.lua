-- The game's one level: the hare takes his tea round a corner, with a cape behind him.
local poise = require "poise"

local world = assert(poise.world(...))
local hero = world:spawn("strider")
local cup = hero:hold("teacup", { fade = 0 })
local cape = assert(world:cape("royal", { at = { 0, 0 }, cells = { { 0, -1 }, { 0, -2 } }, wearer = hero }))
assert(cape:move_to(0, 1))
assert(cape:move_to(1, 1))
assert(cape:move_to(2, 1))
return world, hero, cup, cape
