-- Turns stances into joint rotations, with IK for the legs, and records them as clips.
local common = require "models.common"
local hand = require "models.body.hand"
local head = require "models.body.head"
local poise = require "poise"
local quat = require "poise.quat"
local stance = require "models.motion.stance"
local vector = require "poise.vector"

local puppet = {}

---@class cast.Act
---@field frames integer its length; the last frame's phase is 1
---@field curl number how far each knuckle is bent throughout, in degrees
---@field at fun(phase: number): cast.Stance

local FRAMES_A_SECOND = 30
local X, Y, Z = { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 }

---@class cast.Puppet
---@field private skeleton poise.Skeleton
---@field private body cast.Body
---@field private pose poise.Pose
---@field private legs table<string, poise.Solver>
---@field private tracks table the clip so far
---@field private time number
local Puppet = {}
Puppet.__index = Puppet

---@param skeleton poise.Skeleton
---@param body cast.Body
---@return cast.Puppet
function puppet.new(skeleton, body)
  local legs = {}
  for _, side in ipairs(common.SIDES) do
    legs[side.name] = poise.ik.two_bone(skeleton, {
      root = side.name .. "_thigh",
      mid = side.name .. "_shin",
      tip = side.name .. "_foot",
      pole = quat.rotate(quat.about(Y, side.sign * body.manner.toes_out), Z),
    })
  end
  return setmetatable({ skeleton = skeleton, body = body, pose = poise.pose(skeleton), legs = legs }, Puppet)
end

---@param joint string
---@param channel "position"|"rotation"
---@param value number[]
function Puppet:key(joint, channel, value)
  local track = self.tracks[joint] or {}
  local keys = track[channel] or {}
  keys[#keys + 1] = { self.time, value[1], value[2], value[3], value[4] }
  self.tracks[joint], track[channel] = track, keys
end

---@param now cast.Stance
function Puppet:key_back(now)
  local body = self.body
  local hips = { position = vector.add(body.hips, now.shift), rotation = quat.from_degrees(now.hips) }
  self.pose:reset()
  self.pose:set("hips", hips)
  self:key("hips", "position", hips.position)
  self:key("hips", "rotation", hips.rotation)
  self:key("cape", "position", vector.add(vector.sub(body.hem, body.hips), now.cloak))

  local back = quat.from_degrees(vector.scale(now.back, 0.5))
  local neck = quat.from_degrees(vector.scale(vector.sub(now.gaze, vector.add(now.hips, now.back)), 0.5))
  self:key("spine", "rotation", back)
  self:key("chest", "rotation", back)
  self:key("neck", "rotation", neck)
  self:key("head", "rotation", neck)
end

---@param now cast.Stance
function Puppet:key_face(now)
  local face = self.body.face
  self:key("jaw", "rotation", quat.about(X, now.jaw))
  self:key("eyelids", "rotation", quat.about(X, now.blink * (face.eye.open + 65)))
  for i, side in ipairs(face.ear and common.SIDES or {}) do
    local bend = quat.about(X, now.ears[i])
    local splay = quat.from_degrees(common.mirror_angles(face.ear.splay, side))
    for link = 1, head.EAR_JOINTS do
      self:key(head.ear_joint(side, link), "rotation", link == 1 and quat.multiply(splay, bend) or bend)
    end
  end
end

---@param now cast.Stance
---@param side cast.Side
function Puppet:key_arm(now, side)
  local arm, sign = now[side.name].arm, side.sign
  local swing = quat.about(X, -arm.swing - now.hips[1] - now.back[1])
  local shoulder = quat.multiply(swing, quat.about(Z, sign * arm.out), quat.about(Y, -sign * arm.turn))
  local wrist = quat.multiply(quat.about(Y, -sign * arm.roll), quat.about(Z, -sign * arm.wrist))
  self:key(side.name .. "_upper_arm", "rotation", shoulder)
  self:key(side.name .. "_forearm", "rotation", quat.about(X, -arm.elbow))
  self:key(side.name .. "_hand", "rotation", wrist)
end

---@param now cast.Stance
---@param side cast.Side
function Puppet:key_leg(now, side)
  local pose, foot = self.pose, now[side.name].foot
  local ankle, rotation = stance.ankle(self.body, foot)
  self.legs[side.name]:solve(pose, ankle[1], ankle[2], ankle[3])
  local thigh, shin = side.name .. "_thigh", side.name .. "_shin"
  for _, joint in ipairs { thigh, shin } do
    self:key(joint, "rotation", { select(4, pose:get(joint)) })
  end
  self:key(side.name .. "_foot", "rotation", quat.multiply(quat.inverse { pose:rotation(shin) }, rotation))
  -- The toes stay flat on the ground until the foot is high enough for them to clear it.
  local pressed = 1 - common.ease(0, 1.5 * self.body.foot.toes, foot.at[2])
  self:key(side.name .. "_toes", "rotation", quat.about(X, -math.max(0, foot.pitch) * pressed))
end

---@param curl number
---@param side cast.Side
function Puppet:key_fingers(curl, side)
  for i, finger in ipairs(hand.FINGERS) do
    -- A relaxed hand closes more toward the little finger, and the thumb folds across it.
    local angles = finger.name == "thumb" and { 0.4 * curl, 0, -0.2 * curl } or { 0, 0, -curl - 2 * i }
    local bend = quat.from_degrees(common.mirror_angles(angles, side))
    local splay = quat.from_degrees(common.mirror_angles(finger.splay, side))
    for knuckle = 1, 3 do
      self:key(
        hand.joint(side, finger, knuckle),
        "rotation",
        knuckle == 1 and quat.multiply(splay, bend) or bend
      )
    end
  end
end

---@param act cast.Act
---@return poise.Clip
function Puppet:record(act)
  self.tracks = {}
  for frame = 0, act.frames do
    local now = act.at(frame / act.frames)
    self.time = frame / FRAMES_A_SECOND
    self:key_back(now)
    self:key_face(now)
    for _, side in ipairs(common.SIDES) do
      self:key_arm(now, side)
      self:key_leg(now, side)
      if frame == 0 then self:key_fingers(act.curl, side) end
    end
  end
  return poise.clip(self.skeleton, self.tracks)
end

return puppet
