-- Where Lua 5.4 and LuaJIT differ.
local compat = {}

---@diagnostic disable-next-line: deprecated
compat.unpack = table.unpack or unpack

---Compiles source text, never bytecode, with its own globals, and so that a count hook will fire in it.
---@param source string
---@param name string
---@param environment table
---@return function? chunk
---@return string? message
function compat.load(source, name, environment)
  local chunk, message = load(source, name, "t", environment)
  local jit = package.loaded.jit
  if chunk and jit then jit.off(chunk, true) end
  return chunk, message
end

return compat
