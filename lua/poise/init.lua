---Procedural animation for games. docs/lua.md is the reference.
---@class poise
local poise = {}

return poise
