-- Finds where in a clip its stride falls, from the first harmonic of the gap between its ankles.
local core = require "poise.core"
local vector = require "poise.vector"

local strides = {}

local SAMPLES = 24
local LEAST_STRIDE = 0.1 -- in leg lengths

---@class poise.Stride
---@field size number in leg lengths
---@field phase number the part of the clip by which the left foot has swung furthest on

-- By rig, and then by clip.
local measured = setmetatable({}, { __mode = "k" })

---@param setup poise.Setup
---@param pose poise.Pose
---@param leg poise.Leg
---@return poise.Vector
function strides.ankle(setup, pose, leg)
  return setup:position(pose, leg.foot or leg.shin or leg.thigh, leg.ankle)
end

---@param setup poise.Setup
---@param clip poise.Clip
---@return poise.Stride|false
local function measure(setup, clip)
  local left, right, pose = setup.rig.legs.left, setup.rig.legs.right, core.pose(setup.skeleton)
  if not (left and right and left.length > 0) then return false end
  local cosines, sines, unit = { 0, 0, 0 }, { 0, 0, 0 }, 2 / SAMPLES / (left.length * setup.config.scale)
  for i = 1, SAMPLES do
    pose:sample(clip, clip.duration * i / SAMPLES)
    local gap = vector.sub(strides.ankle(setup, pose, left), strides.ankle(setup, pose, right))
    local sine, cosine = core.sincos(2 * math.pi * i / SAMPLES)
    cosines, sines =
      vector.add_scaled(cosines, gap, cosine * unit), vector.add_scaled(sines, gap, sine * unit)
  end
  local sideways, ahead = vector.length { cosines[1], sines[1], 0 }, vector.length { cosines[3], sines[3], 0 }
  local axis, size = sideways > ahead and 1 or 3, math.max(sideways, ahead)
  if size <= LEAST_STRIDE then return false end

  -- A foot swings while it is lifted, which tells a step backward or to the right from its opposite.
  local lifted_going_on = sines[axis] * cosines[2] - cosines[axis] * sines[2]
  local phase = core.atan2(sines[axis], cosines[axis]) / (2 * math.pi)
  return { size = size, phase = lifted_going_on < -0.01 * size and phase + 0.5 or phase }
end

---@param setup poise.Setup
---@param clip poise.Clip
---@return poise.Stride|false stride false if it takes no steps
function strides.of(setup, clip)
  local known = measured[setup.rig] or {}
  measured[setup.rig] = known
  if known[clip] == nil then known[clip] = measure(setup, clip) end
  return known[clip]
end

return strides
