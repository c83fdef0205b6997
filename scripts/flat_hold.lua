-- Makes a variation on the tea hold in which the hand lies flat. The scripts in holds/ use it.
local tea = require "poise.holds.tea"
local vector = require "poise.vector"

---@param palm "up"|"down"
---@param reach number[] from where tea is held: outward, up and forward, in arm lengths
---@return table hold
return function(palm, reach)
  local hold = { numbers = {} }
  for name, value in pairs(tea.numbers) do
    hold.numbers[name] = value
  end
  -- Laying the hand flat takes a quarter turn of the wrist before any levelling starts.
  hold.numbers.wrist = { swing = 45, twist = 125 }

  ---@param arm poise.HoldArm
  ---@return table[]
  function hold.steps(arm)
    -- A right palm faces +X, both in its grip's space and, holding tea, in the character's.
    local inward = arm.side == "right" and 1 or -1
    local moved = vector.scale({ -inward * reach[1], reach[2], reach[3] }, arm.length)
    local steps = tea.steps(arm)
    for _, step in ipairs(steps) do
      if step and step.into == "target" then table.insert(step.terms, { vector = moved }) end
      if step and step[1] == "level" then step.up = { palm == "up" and inward or -inward, 0, 0 } end
    end
    return steps
  end

  return hold
end
