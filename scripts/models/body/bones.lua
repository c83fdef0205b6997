-- The joints of a body, gathered as its parts are built.
local quat = require "poise.quat"

---@class cast.Bones
---@field [integer] table in the form that poise.skeleton takes
local Bones = {}
Bones.__index = Bones

---@param name string
---@param parent string?
---@param position number[] from the parent
---@param degrees? number[]
---@return string name
function Bones:add(name, parent, position, degrees)
  local rotation = degrees and quat.from_degrees(degrees)
  self[#self + 1] = { name = name, parent = parent, position = position, rotation = rotation }
  return name
end

---@return cast.Bones
return function()
  return setmetatable({}, Bones)
end
