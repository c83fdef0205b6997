-- The clips to try a character on: each of the model's once, and again for each further alias that it has.
local ROLES = require("poise.rig.clips").ROLES

---@class poise.trial.Clip
---@field motion poise.Motion
---@field decides boolean whether it is an idle, walk, run or sit, or the setup lists it

---Those that decide come first.
---@param setup poise.Setup
---@return poise.trial.Clip[]
return function(setup)
  local clips, taken, covered = {}, {}, {}
  ---@param motion poise.Motion
  ---@param decides boolean
  local function add(motion, decides)
    if taken[motion] then return end
    clips[#clips + 1], taken[motion], covered[motion.clip] =
      { motion = motion, decides = decides }, true, true
  end

  for _, role in ipairs(ROLES) do
    local motion = setup.motions[setup.motion_at[role]]
    if motion then add(setup.motions[setup.motion_at[motion.entry or role]], true) end
  end
  for _, motion in ipairs(setup.motions) do
    if motion.entry == motion.name then add(motion, true) end
  end
  for _, motion in ipairs(setup.motions) do
    if not covered[motion.clip] then add(motion, false) end
  end
  return clips
end
