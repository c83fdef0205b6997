-- A stance is one moment of a performance, in an animator's terms. It is all numbers, so two stances blend.
-- Angles are in degrees, and { pitch, yaw, roll } is forward, to the left, and to the right.
local common = require "models.common"
local limbs = require "models.body.limbs"
local quat = require "poise.quat"
local vector = require "poise.vector"

local stance = {}

---@class cast.ArmStance
---@field swing number forward from hanging straight down
---@field out number away from the body
---@field turn number about the upper arm, bringing the forearm in
---@field elbow number
---@field roll number about the forearm, turning the palm down
---@field wrist number toward the palm

---@class cast.FootStance
---@field at number[] the point of the sole under the ankle, were the foot flat
---@field pitch number heel up about the ball of the foot, or if negative toes up about the heel
---@field yaw number

---@class cast.Stance
---@field shift number[] of the hips
---@field hips number[]
---@field back number[] the chest's angles from the hips
---@field gaze number[] the head's angles from straight ahead, whatever the back does
---@field blink number 0 to 1
---@field jaw number
---@field ears number[] how far forward the left and the right one bend at each joint
---@field cloak number[] how far its hem is from rest
---@field left { arm: cast.ArmStance, foot: cast.FootStance }
---@field right { arm: cast.ArmStance, foot: cast.FootStance }

---How a character carries itself.
---@class cast.Manner
---@field slouch number how far the back bends forward
---@field knees number how far the hips sink, standing
---@field toes_out number
---@field arms table<string, number> an arm stance, standing
---@field seated table<string, number> an arm stance, sitting
---@field tempo number 1 takes three seconds over a breath
---@field flourish number 1 for gestures of an ordinary size

---@param angles table<string, number> those left out are 0
---@return cast.ArmStance
function stance.arm(angles)
  return {
    swing = angles.swing or 0,
    out = angles.out or 0,
    turn = angles.turn or 0,
    elbow = angles.elbow or 0,
    roll = angles.roll or 0,
    wrist = angles.wrist or 0,
  }
end

---@param body cast.Body
---@return cast.Stance
function stance.standing(body)
  local manner = body.manner
  local standing = {
    shift = { 0, -manner.knees, 0 },
    hips = { 0, 0, 0 },
    back = { manner.slouch, 0, 0 },
    gaze = { 0, 0, 0 },
    blink = 0,
    jaw = 0,
    ears = { 0, 0 },
    cloak = { 0, 0, 0 },
  }
  for _, side in ipairs(common.SIDES) do
    local foot = { at = { side.sign * body.leg.root[1], 0, 0 }, pitch = 0, yaw = side.sign * manner.toes_out }
    standing[side.name] = { arm = stance.arm(manner.arms), foot = foot }
  end
  return standing
end

---Rolls a foot over its heel or its ball, which stays where it is.
---@param body cast.Body
---@param foot cast.FootStance
---@return number[] ankle
---@return number[] rotation
function stance.ankle(body, foot)
  local pivot = foot.pitch > 0 and body.foot.ball or -body.foot.heel
  local heading, rotation = quat.about({ 0, 1, 0 }, foot.yaw), quat.from_degrees { foot.pitch, foot.yaw, 0 }
  local contact = vector.add(foot.at, quat.rotate(heading, { 0, 0, pivot }))
  return vector.add(contact, quat.rotate(rotation, { 0, limbs.ankle_height(body), -pivot })), rotation
end

return stance
