-- Carries a tray level before the chest, on upturned palms. A prop asks for it with `carry = "tray"`,
-- and its `other_hand` brings the second hand.
local quat = require "poise.quat"

local numbers = {
  level = 1,
  delay = 0.03,
  offset = { 0, 0, 0 },
  spread = 0.13, -- from the tray's middle to either wrist
  wrist = { swing = 70, twist = 115 },
}

---@param arm poise.HoldArm
---@return table[]
local function steps(arm)
  local inward = arm.side == "right" and 1 or -1
  local before_chest = { 0, arm.idle.shoulder[2] - 0.4 * arm.length, arm.idle.shoulder[3] + 0.6 * arm.length }
  return {
    -- It goes with the chest, a little late. Following one shoulder would pull it from the other hand.
    { "probe", joint = arm.chest, from = arm.idle.chest, into = "body" },
    { "delay", vector = "body", seconds = "delay", into = "late_body" },
    {
      "sum",
      terms = {
        { vector = before_chest },
        { vector = { -inward, 0, 0 }, times = "spread" },
        { vector = "late_body" },
        { vector = "offset", times = arm.mirror },
      },
      into = "target",
    },
    { "direction", joint = arm.chest, along = arm.pole, into = "pole" },

    { "overlay", pose = arm.pose, mask = { arm.upper } },
    {
      "limb",
      root = arm.upper,
      mid = arm.forearm,
      tip = arm.tip,
      point = arm.wrist,
      target = "target",
      pole = "pole",
    },
    -- A cup may face any way, but a tray must also stay square to the body.
    {
      "level",
      hand = arm.side,
      rotation = quat.from_degrees { 0, 0, 90 * inward },
      swing = "wrist.swing",
      twist = "wrist.twist",
      weight = "level",
    },
  }
end

---@type poise.script.Hold
return { numbers = numbers, steps = steps }
