-- Where a prop lies in a particular hand.
local quat = require "poise.quat"
local vector = require "poise.vector"

local seat = {}

-- The person for whom a prop that fits itself was modelled, in metres.
local USUAL_HEIGHT, USUAL_HAND = 1.75, 0.19

---A prop that is sized to its first holder and kept clear of any hand: an upright cylinder about its origin.
---@class poise.grip.Fit
---@field radius number

---@class poise.grip.Prop
---@field attach { position: number[], rotation: number[] } for a right hand, in degrees
---@field fit poise.grip.Fit?

---@param arm poise.Arm
---@return number
local function finger_length(arm)
  local longest = 0
  for _, finger in ipairs(arm.fingers) do
    longest = math.max(longest, finger.length)
  end
  return longest
end

---How far a hand without fingers reaches from its grip, in a direction of grip space.
---@param arm poise.Arm
---@param direction number[]
---@return number
local function reach(arm, direction)
  local farthest = 0
  for _, point in ipairs(arm.outline) do
    farthest = math.max(farthest, vector.dot(point, direction))
  end
  return farthest
end

---A left hand takes the same place on a prop as a right, mirrored in the upright plane through that place.
---@param position number[]
---@param rotation number[]
---@return number[]
local function mirror(position, rotation)
  local up, along, across =
    { 0, 1, 0 }, quat.rotate(rotation, { 0, 0, 1 }), quat.rotate(rotation, { 0, 1, 0 })
  -- On the prop's axis any such plane would do, and the one that the fingers or the thumb lie in keeps its aim.
  local level = math.abs(along[2]) < 0.99 and along or across
  local normal = vector.unit(vector.cross(up, position), vector.unit(vector.cross(up, level)))
  return quat.look(
    vector.add_scaled(along, normal, -2 * vector.dot(along, normal)),
    vector.add_scaled(across, normal, -2 * vector.dot(across, normal))
  )
end

---The scale at which a prop that fits itself suits a character: between that of its hand and of its body.
---@param rig poise.Rig
---@param side string
---@param scale number the character's
---@return number
function seat.size(rig, side, scale)
  local arm = rig.arms[side]
  local thickness = reach(arm, { 1, 0, 0 }) + reach(arm, { -1, 0, 0 })
  local hand = math.max(arm.hand_length, 1.6 * thickness) / USUAL_HAND
  return scale
    * (#arm.fingers > 0 and hand or math.sqrt(hand * math.max(rig.height / USUAL_HEIGHT, hand / 2)))
end

---The frame on a prop, in its model's units, that is laid on the hand's grip frame.
---@param prop poise.grip.Prop
---@param style poise.Grip
---@param arm poise.Arm
---@param side string
---@param ratio number the character's scale over the prop's
---@return number[] position
---@return number[] rotation
function seat.attach(prop, style, arm, side, ratio)
  local position, rotation = prop.attach.position, quat.from_degrees(prop.attach.rotation)
  local palm = side == "right" and 1 or -1
  if side == "left" then rotation = mirror(position, rotation) end
  local shift = vector.scale({ palm * style.at[1], style.at[2], style.at[3] }, finger_length(arm))
  if style.rests then shift[1] = shift[1] + palm * reach(arm, { palm, 0, 0 }) end
  position = vector.add_scaled(position, quat.rotate(rotation, shift), -ratio)
  if not prop.fit then return position, rotation end

  local gap = vector.reject(position, { 0, 1, 0 })
  local inward = quat.rotate(quat.inverse(rotation), vector.unit(vector.scale(gap, -1)))
  local room = prop.fit.radius + ratio * (reach(arm, inward) + 0.36 * finger_length(arm))
  return vector.add_scaled(position, vector.unit(gap), math.max(room - vector.length(gap), 0)), rotation
end

return seat
