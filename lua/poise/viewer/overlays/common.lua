-- What the overlays share.
local hands = require "poise.world.hands"
local quat = require "poise.quat"

local common = {}

common.RED, common.GREEN, common.BLUE = { 0.86, 0.25, 0.2 }, { 0.13, 0.6, 0.38 }, { 0.15, 0.45, 0.9 }
common.AMBER, common.WHITE = { 0.98, 0.68, 0.15 }, { 1, 1, 1 }

-- The tilt, in degrees, past which tea is drawn spilling.
common.SPILL_TILT = 10

---The props that can be seen in someone's hand.
---@param stage poise.viewer.Stage
---@return poise.Prop[]
function common.held(stage)
  local held = {}
  for _, prop in ipairs(stage.world:props()) do
    if prop:holder() and prop:visible() then held[#held + 1] = prop end
  end
  return held
end

---Those of them that are meant to be carried level.
---@param stage poise.viewer.Stage
---@return poise.Prop[]
function common.levelled(stage)
  local levelled = {}
  for _, prop in ipairs(common.held(stage)) do
    local holder, side = prop:holder()
    local hold = holder and side and hands.hold_in(holder, side)
    if hold and hold.names.level then levelled[#levelled + 1] = prop end
  end
  return levelled
end

---@param prop poise.Prop
---@return number degrees from upright
---@return number[] up
function common.tilt(prop)
  local up = quat.rotate({ prop:rotation() }, { 0, 1, 0 })
  return math.deg(math.acos(math.max(-1, math.min(1, up[2])))), up
end

---Adds a sample to the history that `memory` keeps for `owner`, and forgets those older than `seconds`.
---@param memory table
---@param owner any
---@param sample { time: number }
---@param seconds number
function common.remember(memory, owner, sample, seconds)
  local history = memory[owner] or {}
  memory[owner], history[#history + 1] = history, sample
  while history[1].time < sample.time - seconds do
    table.remove(history, 1)
  end
end

return common
