-- The keyboard, by GLFW's codes.
local keys = {}

local CODES = {
  pause = { 32 }, -- space
  back = { 44 }, -- comma
  on = { 46 }, -- full stop
  next = { 258 }, -- tab
  undo = { 90 }, -- Z
  control = { 341, 345, 343, 347 },
  up = { 87, 265 }, -- W A S D, and the arrows
  left = { 65, 263 },
  down = { 83, 264 },
  right = { 68, 262 },
}

---@class poise.viewer.Keys
---@field held table<string, boolean>
---@field pressed table<string, boolean> in this frame

---@param gpu poise.viewer.Device
---@param before? poise.viewer.Keys the last frame's
---@return poise.viewer.Keys
function keys.read(gpu, before)
  local now = { held = {}, pressed = {} }
  for name, codes in pairs(CODES) do
    for _, code in ipairs(codes) do
      if gpu.key(code) then now.held[name] = true end
    end
    now.pressed[name] = now.held[name] and not (before and before.held[name]) and not gpu.typing()
  end
  return now
end

return keys
