-- The tea hold with the palm turned up. A prop asks for it with `carry = "bowl"`.
local tea = require "poise.holds.tea"
local vector = require "poise.vector"

local numbers = {}
for name, value in pairs(tea.numbers) do
  numbers[name] = value
end
-- Laying the hand flat takes a quarter turn of the wrist before any levelling starts.
numbers.wrist = { swing = 45, twist = 115 }

---@param arm poise.HoldArm
---@return table[]
local function steps(arm)
  -- A right palm faces +X: in its grip's space and, when it holds tea, in the character's.
  local inward = arm.side == "right" and 1 or -1
  arm.position = vector.add_scaled(arm.position, { -0.2 * inward, 0.13, 0.04 }, arm.length)
  local list = tea.steps(arm)
  list[#list].up = { inward, 0, 0 }
  return list
end

---@type poise.script.Hold
return { numbers = numbers, steps = steps }
