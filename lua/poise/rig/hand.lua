-- Measures a hand: its wrist, the frame in which it grips, and the room that it takes.
local body = require "poise.rig.body"
local chain = require "poise.rig.chain"
local fingers = require "poise.rig.fingers"
local limbs = require "poise.rig.limbs"
local matrix = require "poise.rig.matrix"
local quat = require "poise.quat"
local vector = require "poise.vector"

local hand = {}

---@class poise.rig.Hand in model space, at rest
---@field wrist number[]
---@field grip number[] where a held handle lies
---@field along number[] the direction of the outstretched fingers
---@field across number[] toward the thumb
---@field length number from the wrist to the fingertips
---@field fingers poise.rig.Digit[] from the thumb's side
---@field thumb poise.rig.Digit?

-- A hand's length as a share of its arm's, when nothing shows it.
local HAND_SHARE = 0.3

---The unit part of `direction` that is square to the unit `axis`, or else any such direction.
---@param direction number[]
---@param axis number[]
---@return number[]
local function square_to(direction, axis)
  return vector.unit(vector.reject(direction, axis), vector.perpendicular(axis))
end

---@param from number[]
---@param to number[]
---@param otherwise number[]
---@return number[]
local function heading(from, to, otherwise)
  return vector.unit(vector.sub(to, from), otherwise)
end

---Where the thumb of a hand without one would be. With the arm held out it points ahead, and bending the arm
---carries it along. The bind pose is asked where there is one, since the rest pose may roll the forearm.
---@param shape poise.rig.Body
---@param limb poise.rig.Limb
---@param along number[]
---@param outward number[]
---@param ahead number[]
---@return number[]
local function usual_thumb(shape, limb, along, outward, ahead)
  local shoulder, last = limb[1].parent or limb[1], limb[#limb]
  local is_bound = shoulder.inverse_bind
    and #body.filter(limb, function(bone)
      return bone.inverse_bind
    end) == #limb

  ---@param bone poise.rig.Bone
  ---@param direction number[]
  ---@return number[]
  local function as_bound(bone, direction)
    if not is_bound then return direction end
    return vector.unit(matrix.undo(bone.inverse_bind, matrix.undo({ shape.pose:matrix(bone.id) }, direction)))
  end

  local pointing, thumb = as_bound(shoulder, outward), as_bound(shoulder, ahead)
  for i, bone in ipairs(limb) do
    local onward = as_bound(bone, limb[i + 1] and heading(bone.at, limb[i + 1].at, along) or along)
    pointing, thumb = onward, quat.rotate(quat.between(pointing, onward), thumb)
  end
  if is_bound then
    thumb = matrix.apply({ shape.pose:matrix(last.id) }, matrix.apply(last.inverse_bind, thumb))
  end
  return square_to(thumb, along)
end

---Turns `across` into the plane of a hand that is plainly flat.
---@param points number[][]
---@param along number[]
---@param across number[]
---@param side 1|-1 1 for a right hand
---@return number[]
local function flatten(points, along, across, side)
  local middle, back = body.mean(points), vector.scale(vector.cross(along, across), side)
  local aa, ab, bb = 0, 0, 0
  for _, point in ipairs(points) do
    local offset = vector.sub(point, middle)
    local a, b = vector.dot(offset, across), vector.dot(offset, back)
    aa, ab, bb = aa + a * a, ab + a * b, bb + b * b
  end
  local spread = math.sqrt((aa - bb) * (aa - bb) + 4 * ab * ab)
  if spread <= 0.5 * (aa + bb) then return across end
  local a, b = aa - bb + spread, 2 * ab
  if bb > aa then
    a, b = 2 * ab, bb - aa + spread
  end
  -- A hand that is turned a quarter is more often palm ahead than palm behind.
  local sign = a + 0.3 * b < 0 and -1 or 1
  return vector.unit(vector.add(vector.scale(across, sign * a), vector.scale(back, sign * b)))
end

---@param bone poise.rig.Bone
---@return number[][] points those of the bone and of the bones that carry it on, without what it holds
local function flesh_of(bone)
  local points = {}
  for _, part in ipairs(body.descend { bone }) do
    local is_hand = part == bone or (part.is_skinned and not part.says.extra)
    for _, point in ipairs(is_hand and part.points or {}) do
      points[#points + 1] = point
    end
  end
  return points
end

---A hand with no fingers grips at the middle of its vertices. With no joint either, it is the end of the arm.
---@param shape poise.rig.Body
---@param limb poise.rig.Limb
---@param outward number[]
---@param ahead number[]
---@param side 1|-1
---@return poise.rig.Hand
local function measure_mitten(shape, limb, outward, ahead, side)
  local last, tip = limb[#limb], limbs.tip(limb)
  if vector.distance(tip, limb[1].at) == 0 then
    tip = vector.add_scaled(tip, outward, shape.height > 0 and 0.3 * shape.height or 1)
  end
  local along = heading((limb[2] or limb[1]).at, tip, outward)
  local length = HAND_SHARE * math.max(limbs.length(limb), vector.distance(tip, limb[1].at))
  local points = flesh_of(last)
  local wrist = (#limb == 3 or #points == 0) and tip or vector.sub(tip, vector.scale(along, length))
  points = body.filter(points, function(point)
    return vector.dot(point, along) > vector.dot(wrist, along)
  end)
  local across = usual_thumb(shape, limb, along, outward, ahead)
  local grip = vector.add_scaled(wrist, along, length / 2)
  if #points > 0 then
    across = flatten(points, along, across, side)
    local extent = hand.extent(points, wrist, quat.look(along, across))
    local palm = vector.cross(across, along)
    length = extent.high[3]
    grip = vector.add_scaled(wrist, along, 0.6 * length)
    grip = vector.add_scaled(grip, palm, (extent.low[1] + extent.high[1]) / 2)
    grip = vector.add_scaled(grip, palm, side * 0.2 * (extent.high[1] - extent.low[1]))
  end
  return { wrist = wrist, grip = grip, along = along, across = across, length = length, fingers = {} }
end

---@param limb poise.rig.Limb
---@param digits poise.rig.Digit[]
---@param thumb poise.rig.Digit?
---@param mitten poise.rig.Hand what the hand would be without them
---@param side 1|-1
---@return poise.rig.Hand
local function measure_fingers(limb, digits, thumb, mitten, side)
  local knuckles, bases, reach = {}, {}, 0
  for i, digit in ipairs(digits) do
    knuckles[i], bases[i], reach = digit.points[1], digit.base, math.max(reach, digit.length)
  end
  local middle, wrist = body.mean(knuckles), limb[#limb].at
  if #limb < 3 then
    local base = body.mean(bases)
    local has_palm = vector.distance(base, middle) > 0.3 * reach
    wrist = has_palm and base or vector.add_scaled(middle, heading(middle, wrist, mitten.along), reach)
  end
  local along = heading(wrist, middle, mitten.along)
  local across = square_to(thumb and vector.sub(thumb.points[2], middle) or mitten.across, along)
  if #digits > 1 then
    -- The row of knuckles gives the plane of the palm. The thumb, which may lie far out of it, only picks the end.
    local first = body.best(knuckles, function(knuckle)
      return vector.distance(knuckle, middle)
    end) or middle
    local last = body.best(knuckles, function(knuckle)
      return vector.distance(knuckle, first)
    end) or middle
    local row = square_to(vector.sub(first, last), along)
    local toward = thumb and vector.sub(thumb.points[1], middle) or across
    across = vector.scale(row, vector.dot(row, toward) < 0 and -1 or 1)
  end
  table.sort(digits, function(a, b)
    local difference = vector.dot(vector.sub(a.points[1], b.points[1]), across)
    return difference > 0 or (difference == 0 and a.bones[1].id < b.bones[1].id)
  end)
  local palm = vector.scale(vector.cross(across, along), side)
  return {
    wrist = wrist,
    grip = vector.add(
      middle,
      vector.add(vector.scale(palm, 0.27 * reach), vector.scale(along, -0.08 * reach))
    ),
    along = along,
    across = across,
    length = vector.distance(wrist, middle) + reach,
    fingers = digits,
    thumb = thumb,
  }
end

---The box around `points`, in a frame.
---@param points number[][]
---@param origin number[]
---@param rotation number[]
---@return { low: number[], high: number[] }
function hand.extent(points, origin, rotation)
  local low, high = { math.huge, math.huge, math.huge }, { -math.huge, -math.huge, -math.huge }
  local inverse = quat.inverse(rotation)
  for _, point in ipairs(points) do
    for axis, value in ipairs(quat.rotate(inverse, vector.sub(point, origin))) do
      low[axis], high[axis] = math.min(low[axis], value), math.max(high[axis], value)
    end
  end
  return { low = low, high = high }
end

---@param shape poise.rig.Body
---@param limb poise.rig.Limb
---@param side 1|-1 1 for the right arm
---@param ahead number[]
---@return poise.rig.Hand
function hand.measure(shape, limb, side, ahead)
  local outward = vector.scale(vector.cross(ahead, { 0, 1, 0 }), side)
  local mitten = measure_mitten(shape, limb, outward, ahead, side)
  local digits, thumb = fingers.find(shape, limb[#limb], 0.7 * limbs.length(limb))
  return #digits > 0 and measure_fingers(limb, digits, thumb, mitten, side) or mitten
end

---The joints that spread a wrist's roll along the forearm, each with the share of the way at which it lies.
---@param limb poise.rig.Limb
---@param wrist number[]
---@return { joint: integer, share: number }[]
function hand.twists(limb, wrist)
  local forearm, twists = limb[2], {}
  if #limb < 3 then return twists end
  -- 3ds Max hangs them beside the forearm; most tools, under it.
  local open = body.filter(forearm.parent.children, function(bone)
    return bone ~= forearm and bone.says.twist
  end)
  table.insert(open, 1, forearm)
  for _, bone in ipairs(open) do
    local share, offset = chain.project(bone.at, forearm.at, wrist)
    local is_inside = share > -0.05
      and share < 1.05
      and vector.length(offset) < 0.05 * vector.distance(forearm.at, wrist)
    if bone ~= limb[3] and is_inside and not bone.says.control then
      local shows = (bone.flesh > 0 or forearm.flesh == 0 or bone.says.twist) and not bone.says.marker
      if shows and share > 0.05 then twists[#twists + 1] = { joint = bone.id, share = math.min(share, 1) } end
      for _, child in ipairs(bone.children) do
        open[#open + 1] = child
      end
    end
  end
  return twists
end

return hand
