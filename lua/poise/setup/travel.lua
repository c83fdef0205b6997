-- Measures root motion: the move over the ground that carries a model along during a clip.
local core = require "poise.core"
local quat = require "poise.quat"
local vector = require "poise.vector"

local travel = {}

local UP = { 0, 1, 0 }
local KEYS_A_SECOND, MOST_KEYS = 60, 3600
-- A joint that ends nearer than this to how it began only sways. In heights, and in radians.
local LEAST_SHIFT, LEAST_TURN = 1e-3, 0.01

-- By rig, and then by clip: its track for each joint that it was asked for.
local measured = setmetatable({}, { __mode = "k" })

---@param from poise.Quat
---@param to poise.Quat
---@return number radians
local function yaw_between(from, to)
  local turn = quat.multiply(to, quat.inverse(from))
  return 2 * (turn[4] < 0 and core.atan2(-turn[2], -turn[4]) or core.atan2(turn[2], turn[4]))
end

---@param point poise.Vector
---@param yaw number radians
---@return poise.Vector
local function turned(point, yaw)
  return quat.rotate(quat.about(UP, math.deg(yaw)), point)
end

---@param setup poise.Setup
---@param clip poise.Clip
---@param joint integer
---@return poise.Keys|false track x, z and yaw in model space; false if the joint goes nowhere
local function follow(setup, clip, joint)
  local pose = core.pose(setup.skeleton)
  local last = math.max(1, math.min(math.floor(clip.duration * KEYS_A_SECOND + 0.5), MOST_KEYS))
  local positions, yaws, first_rotation = {}, {}, nil
  for i = 0, last do
    local rotation = { pose:sample(clip, clip.duration * i / last):rotation(joint) }
    first_rotation = first_rotation or rotation
    local yaw = yaw_between(first_rotation, rotation)
    local wraps = i > 0 and math.floor((yaws[i - 1] - yaw) / (2 * math.pi) + 0.5) or 0
    positions[i], yaws[i] = { pose:position(joint) }, yaw + 2 * math.pi * wraps
  end
  local turns = math.abs(yaws[last]) > LEAST_TURN
  local shift = vector.reject(vector.sub(positions[last], positions[0]), UP)
  if not turns and vector.length(shift) <= LEAST_SHIFT * setup.rig.height then return false end

  local track = { times = {}, values = {} }
  for i = 0, last do
    local yaw = turns and yaws[i] or 0
    local moved = vector.sub(positions[i], turned(positions[0], yaw))
    track.times[i + 1] = clip.duration * i / last
    track.values[3 * i + 1], track.values[3 * i + 2], track.values[3 * i + 3] = moved[1], moved[3], yaw
  end
  return track
end

---@param skeleton poise.Skeleton
---@return integer[]
local function roots_of(skeleton)
  local roots = {}
  for joint = 1, skeleton.count do
    if not skeleton:parent(joint) then roots[#roots + 1] = joint end
  end
  return roots
end

---From the top of the skeleton down to the hips; with no hips, its roots.
---@param setup poise.Setup
---@return integer[]
local function likely_joints(setup)
  local joints = { setup.rig.hips }
  while joints[1] and setup.skeleton:parent(joints[1]) do
    table.insert(joints, 1, (setup.skeleton:parent(joints[1])))
  end
  return joints[1] and joints or roots_of(setup.skeleton)
end

---@param setup poise.Setup
---@param clip poise.Clip
---@param joint integer? if left out, the highest that travels
---@return poise.Keys? track nil for a clip that stays on the spot
function travel.measure(setup, clip, joint)
  local by_clip = measured[setup.rig] or {}
  local tracks = by_clip[clip] or {}
  measured[setup.rig], by_clip[clip] = by_clip, tracks
  for _, each in ipairs(joint and { joint } or likely_joints(setup)) do
    if tracks[each] == nil then tracks[each] = follow(setup, clip, each) end
    if tracks[each] then return tracks[each] end
  end
end

---Samples a motion as a character shows it: on the spot.
---@param pose poise.Pose
---@param motion poise.Motion
---@param part number of its clip, from 0 to 1
function travel.sample(pose, motion, part)
  pose:sample(motion.clip, motion.clip.duration * part)
  local track = motion.travel
  if not track then return end
  local at, values = part * (#track.times - 1), track.values
  local key = math.min(math.floor(at), #track.times - 2)
  local i = 3 * key
  local move = vector.lerp(
    { values[i + 1], values[i + 2], values[i + 3] },
    { values[i + 4], values[i + 5], values[i + 6] },
    at - key
  )
  for _, root in ipairs(roots_of(pose.skeleton)) do
    local x, y, z = pose:get(root)
    pose:set(root, { position = turned({ x - move[1], y, z - move[2] }, -move[3]) })
    core.turn(pose, root, quat.about(UP, -math.deg(move[3])))
  end
end

return travel
