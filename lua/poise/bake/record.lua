-- Writes down, as tracks of keys, what a character's joints and its prop do during one clip.
local core = require "poise.core"
local new_take = require "poise.bake.take"
local vector = require "poise.vector"

-- Frames come in pairs, and keys made at 24, 30 or 60 a second all fall between two pairs.
-- Past MOST_SECONDS, they spread out.
local PAIRS_A_SECOND, MOST_SECONDS = 120, 120
local FRAMES_BETWEEN_LOOKS = 4
-- In heights for positions. It leaves room for the errors of a whole chain of joints to add up.
local TOLERANCE = 5e-5
-- A pair that bends by this many tolerances, as when an elbow snaps straight, is split and recorded again.
local SHARP, SPLIT, MOST_SPLITS = 20, 16, 2

---An empty track for each part of a joint, or of the prop.
---@param subject poise.bake.Subject
---@param joint integer
---@return poise.bake.Track[]
local function tracks_of(subject, joint)
  local setup = subject.character:setup()
  local is_prop = joint > setup.skeleton.count
  local parent = is_prop and subject.hand or setup.skeleton:parent(joint)
  local unit = parent and math.max(vector.length { setup.idle:matrix(parent) }, 1e-6) or 1
  local morphs = is_prop and 0 or select("#", setup.idle:morphs(joint))
  local tracks = {
    { path = "translation", first = 0, width = 3, tolerance = TOLERANCE * setup.rig.height / unit },
    { path = "rotation", first = 3, width = 4, tolerance = TOLERANCE },
    { path = "scale", first = 7, width = 3, tolerance = TOLERANCE },
    morphs > 0 and { path = "weights", first = 0, width = morphs, tolerance = TOLERANCE } or nil,
  }
  for _, track in ipairs(tracks) do
    track.joint = joint
  end
  return tracks
end

---1, or -1 for a rotation that is nearer to another when it is negated.
---@param track poise.bake.Track
---@param numbers number[]
---@param other number[]
---@param before integer how many numbers of `other` come before its rotation
---@return number
local function sign_toward(track, numbers, other, before)
  local dot = 0
  for i = 1, track.path == "rotation" and other[before + 1] and 4 or 0 do
    dot = dot + numbers[track.first + i] * other[before + i]
  end
  return dot < 0 and -1 or 1
end

---@param track poise.bake.Track
---@param live number[]
---@param bare number[]
---@return boolean
local function differs(track, live, bare)
  local sign = sign_toward(track, live, bare, track.first)
  for i = track.first + 1, track.first + track.width do
    if math.abs(sign * live[i] - bare[i]) > track.tolerance then return true end
  end
  return false
end

---The prop's tracks, and those in which the live pose is ever other than the bare one.
---@param take poise.bake.Take
---@param times number[]
---@param over_clip boolean
---@return poise.bake.Track[]
local function changed_tracks(take, times, over_clip)
  local character, joints, changed, list = take.subject.character, {}, {}, {}
  local bare = core.pose(character:setup().skeleton)
  local count = bare.skeleton.count
  for joint = 1, take.subject.prop and count + 1 or count do
    joints[joint] = tracks_of(take.subject, joint)
  end
  take:lap(times, function(frame)
    if frame % FRAMES_BETWEEN_LOOKS ~= 1 and frame < #times then return end
    if over_clip then bare:sample(take.motion.clip, (select(2, character:playing()))) end
    local pose = character:pose()
    for joint = 1, count do
      local live, plain = take:parts(pose, joint), { bare:get(joint) }
      for _, track in ipairs(joints[joint]) do
        if track.path == "weights" then
          live, plain = { pose:morphs(joint) }, { bare:morphs(joint) }
        end
        changed[track] = changed[track] or differs(track, live, plain)
      end
    end
  end)
  for joint, tracks in ipairs(joints) do
    for _, track in ipairs(tracks) do
      if changed[track] or joint > count then list[#list + 1] = track end
    end
  end
  -- A clip in which nothing moves still needs keys, to have a length.
  return (list[1] or over_clip) and list or { joints[1][1] }
end

---@param take poise.bake.Take
---@param tracks poise.bake.Track[] in the order of their joints
---@param times number[]
local function fill(take, tracks, times)
  for _, track in ipairs(tracks) do
    track.times, track.values = times, {}
  end
  take:lap(times, function()
    local pose, joint, parts = take.subject.character:pose(), nil, {}
    for _, track in ipairs(tracks) do
      if track.joint ~= joint then
        joint, parts = track.joint, take:parts(pose, track.joint)
      end
      local values, numbers = track.values, track.path == "weights" and { pose:morphs(track.joint) } or parts
      local sign = sign_toward(track, numbers, values, #values - track.width)
      for i = track.first + 1, track.first + track.width do
        values[#values + 1] = sign * numbers[i]
      end
    end
  end)
end

---@param tracks poise.bake.Track[]
---@param frame integer the middle of a pair
---@return boolean
local function is_sharp(tracks, frame)
  for _, track in ipairs(tracks) do
    local values, width = track.values, track.width
    for i = (frame - 1) * width + 1, frame * width do
      local bend = values[i] - (values[i - width] + values[i + width]) / 2
      if math.abs(bend) > SHARP * track.tolerance then return true end
    end
  end
  return false
end

---@param tracks poise.bake.Track[]
---@param times number[]
---@return number[] times with more of them wherever a track is sharp
local function refine(tracks, times)
  local finer = { 0 }
  for frame = 2, #times, 2 do
    local from, to, steps = times[frame - 1], times[frame + 1], is_sharp(tracks, frame) and 2 * SPLIT or 2
    for step = 1, steps do
      finer[#finer + 1] = from + (to - from) * step / steps
    end
  end
  return finer
end

---@param subject poise.bake.Subject
---@param motion poise.Motion
---@param over_clip boolean whether the tracks will lie over the motion's own clip, or else over the rest pose
---@return poise.bake.Track[] tracks the prop's, and those that differ from what they lie over
return function(subject, motion, over_clip)
  local rate, times = math.abs(motion.config.rate), { 0 }
  local seconds = rate > 0 and motion.clip.duration / rate or 0
  local frames = 2 * math.ceil(math.min(seconds, MOST_SECONDS) * PAIRS_A_SECOND - 0.01)
  for frame = 1, frames do
    times[frame + 1] = seconds * frame / frames
  end
  local take = new_take(subject, motion, times)
  local tracks = changed_tracks(take, times, over_clip)
  fill(take, tracks, times)
  for _ = 1, MOST_SPLITS do
    local finer = refine(tracks, times)
    if #finer == #times then break end
    times = finer
    fill(take, tracks, times)
  end
  return tracks
end
