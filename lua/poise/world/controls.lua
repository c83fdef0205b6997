-- Reads and steers a character's values.
local core = require "poise.core"

local controls = {}

---@param character poise.Character
---@param value poise.Value
---@return number ...
function controls.read(character, value)
  return core.character.read(character, value.offset, value.width)
end

---Sends a control toward a goal.
---@param character poise.Character
---@param control poise.Value
---@param goal number|number[] one number stands for all of its parts
---@param seconds number? if left out, as many as it has left
function controls.steer(character, control, goal, seconds)
  for i = 1, control.width do
    core.character.steer(
      character,
      control.offset + i - 1,
      type(goal) == "table" and goal[i] or goal --[[@as number]],
      seconds
    )
  end
end

return controls
