-- Where Lua 5.4 and LuaJIT differ.
local compat = {}

---@diagnostic disable-next-line: deprecated
compat.unpack = table.unpack or unpack

return compat
