-- Plays one clip on a live character, and writes down what its joints and its prop do.
local core = require "poise.core"
local matrix = require "poise.rig.matrix"
local quat = require "poise.quat"
local travel = require "poise.setup.travel"
local vector = require "poise.vector"

-- Keys made at 24, 30 or 60 a second all fall on these frames. Past MOST_SECONDS, the frames spread out.
local FRAMES_A_SECOND, MOST_SECONDS = 240, 120
local FRAMES_BETWEEN_LOOKS = 4
-- A loop runs this long before it is recorded, so that delays and springs are already going round.
local SETTLING_SECONDS, MOST_LAPS = 3, 30
-- In heights for positions. It leaves room for the errors of a whole chain of joints to add up.
local TOLERANCE = 5e-5
-- A clip whose joints all end within this many heights of where they began is a true loop.
local SEAM = 0.01

local PARTS = {
  { path = "translation", first = 0, width = 3 },
  { path = "rotation", first = 3, width = 4 },
  { path = "scale", first = 7, width = 3 },
}

---@class poise.bake.Take
---@field character poise.Character
---@field setup poise.Setup
---@field motion poise.Motion
---@field prop? poise.Prop
---@field hand? integer the joint that it hangs from
---@field origin number[] the character's matrix as the lap began
---@field frames integer
---@field seconds number
local Take = {}
Take.__index = Take

---One matrix as seen from another.
---@param parent number[]
---@param m number[]
---@return number[]
local function within(parent, m)
  local seen = {}
  for column = 0, 12, 4 do
    local undo = column == 12 and matrix.locate or matrix.undo
    local v = undo(parent, { m[column + 1], m[column + 2], m[column + 3] })
    seen[column + 1], seen[column + 2], seen[column + 3] = v[1], v[2], v[3]
  end
  return seen
end

---@param m number[]
---@return number[] parts as `pose:get` gives them
local function parts_of(m)
  local x, y, z = { m[1], m[2], m[3] }, { m[5], m[6], m[7] }, { m[9], m[10], m[11] }
  local q, sign = quat.look(z, y), vector.dot(x, vector.cross(y, z)) < 0 and -1 or 1
  return {
    m[13],
    m[14],
    m[15],
    q[1],
    q[2],
    q[3],
    q[4],
    sign * vector.length(x),
    vector.length(y),
    vector.length(z),
  }
end

---Where a joint is within its parent. One past the skeleton's last joint stands for the prop.
---@param pose poise.Pose
---@param joint integer
---@return number[] parts
function Take:parts(pose, joint)
  local skeleton = pose.skeleton
  if joint > skeleton.count then
    local in_model = within({ self.character:matrix() }, { self.prop:matrix() })
    local parts = parts_of(within({ pose:matrix(self.hand) }, in_model))
    if not self.prop:visible() then
      parts[8], parts[9], parts[10] = 0, 0, 0
    end
    return parts
  end
  if not self.motion.travel or skeleton:parent(joint) then return { pose:get(joint) } end
  -- Root motion goes back into the clip, where engines look for it.
  return parts_of(within(within({ self.character:matrix() }, self.origin), { pose:matrix(joint) }))
end

---Plays the clip through, stopping just short of where it would wrap round.
---@param each? fun(frame: integer)
function Take:lap(each)
  local world, step = self.character.world, self.seconds * (1 - 1e-6) / math.max(self.frames, 1)
  self.origin = { self.character:matrix() }
  for frame = 0, self.frames do
    if frame > 0 then world:update(step) end
    if each then each(frame) end
  end
  world:update(self.seconds * 1e-6)
end

---@return boolean
function Take:is_loop()
  local first, last = core.pose(self.setup.skeleton), core.pose(self.setup.skeleton)
  travel.sample(first, self.motion, 0)
  travel.sample(last, self.motion, 1)
  for joint = 1, first.skeleton.count do
    local gap = vector.distance({ first:position(joint) }, { last:position(joint) })
    if gap > SEAM * self.setup.rig.height then return false end
  end
  return self.motion.config.loop and self.frames > 0
end

---Goes back to the snapshot, and on to the start of a lap that is fit to record.
---@param start poise.Snapshot
function Take:cue(start)
  local world, motion = self.character.world, self.motion
  assert(world:restore(start))
  local time = motion.config.rate < 0 and motion.clip.duration * (1 - 1e-7) or 0
  self.character:play(motion.name, { fade = 0, time = time })
  world:update(0)
  for _ = 1, self:is_loop() and math.min(math.ceil(SETTLING_SECONDS / self.seconds), MOST_LAPS) or 0 do
    self:lap()
  end
end

---An empty track for each part of a joint.
---@param joint integer
---@return poise.bake.Track[]
function Take:tracks_of(joint)
  local skeleton, idle, tracks = self.setup.skeleton, self.setup.idle, {}
  local parent = joint > skeleton.count and self.hand or skeleton:parent(joint)
  local unit = parent and math.max(vector.length { idle:matrix(parent) }, 1e-6) or 1
  for i, part in ipairs(PARTS) do
    local tolerance = TOLERANCE * (part.path == "translation" and self.setup.rig.height / unit or 1)
    tracks[i] = { joint = joint, path = part.path, width = part.width, tolerance = tolerance, values = {} }
  end
  local morphs = joint <= skeleton.count and select("#", idle:morphs(joint)) or 0
  if morphs > 0 then
    tracks[#tracks + 1] =
      { joint = joint, path = "weights", width = morphs, tolerance = TOLERANCE, values = {} }
  end
  return tracks
end

---The numbers of one track among a joint's. A rotation takes the sign that is nearer to `near`.
---@param parts number[]
---@param part integer its place in PARTS
---@param near number[]
---@param at integer where in `near` to look
---@return integer first
---@return number sign
local function find(parts, part, near, at)
  local first, dot = PARTS[part].first, 0
  for i = 1, PARTS[part].path == "rotation" and near[at + 1] and 4 or 0 do
    dot = dot + parts[first + i] * near[at + i]
  end
  return first, dot < 0 and -1 or 1
end

---Marks the tracks in which the live pose is not the bare one.
---@param joints poise.bake.Track[][]
---@param bare poise.Pose
---@param wanted table<poise.bake.Track, boolean>
function Take:compare(joints, bare, wanted)
  local pose = self.character:pose()
  for joint = 1, bare.skeleton.count do
    local live, plain = self:parts(pose, joint), { bare:get(joint) }
    for part, track in ipairs(joints[joint]) do
      local a, b, first, sign = live, plain, 0, 1
      if track.path == "weights" then
        a, b = { pose:morphs(joint) }, { bare:morphs(joint) }
      else
        first, sign = find(live, part, plain, PARTS[part].first)
      end
      for i = first + 1, first + track.width do
        if math.abs(sign * a[i] - b[i]) > track.tolerance then wanted[track] = true end
      end
    end
  end
end

---@param tracks poise.bake.Track[] of one joint
---@param wanted table<poise.bake.Track, boolean>
---@param pose poise.Pose
function Take:add_key(tracks, wanted, pose)
  local parts
  for part, track in ipairs(tracks) do
    if wanted[track] then
      parts = parts or self:parts(pose, track.joint)
      local values, numbers, first, sign = track.values, parts, 0, 1
      if track.path == "weights" then
        numbers = { pose:morphs(track.joint) }
      else
        first, sign = find(parts, part, values, #values - track.width)
      end
      for i = 1, track.width do
        values[#values + 1] = sign * numbers[first + i]
      end
    end
  end
end

---@class poise.bake.Subject
---@field character poise.Character
---@field prop? poise.Prop
---@field hand? integer
---@field start poise.Snapshot

---@param subject poise.bake.Subject
---@param motion poise.Motion
---@param over_clip boolean whether the tracks will lie over the motion's own clip, or else over the rest pose
---@return poise.bake.Track[] tracks the prop's, and those that differ from what they lie over
return function(subject, motion, over_clip)
  local character, rate = subject.character, math.abs(motion.config.rate)
  local setup, seconds = character:setup(), rate > 0 and motion.clip.duration / rate or 0
  local frames = math.ceil(math.min(seconds, MOST_SECONDS) * FRAMES_A_SECOND - 0.01)
  local take = setmetatable({
    character = character,
    prop = subject.prop,
    hand = subject.hand,
    setup = setup,
    motion = motion,
    seconds = seconds,
    frames = frames,
  }, Take)

  local joints, wanted, times, bare = {}, {}, {}, core.pose(setup.skeleton)
  for joint = 1, setup.skeleton.count + (subject.prop and 1 or 0) do
    joints[joint] = take:tracks_of(joint)
  end
  for _, track in ipairs(joints[setup.skeleton.count + 1] or {}) do
    wanted[track] = true
  end
  take:cue(subject.start)
  local cued = character.world:snapshot()
  take:lap(function(frame)
    times[frame + 1] = seconds * frame / math.max(frames, 1)
    if frame % FRAMES_BETWEEN_LOOKS > 0 and frame < frames then return end
    if over_clip then bare:sample(motion.clip, (select(2, character:playing()))) end
    take:compare(joints, bare, wanted)
  end)
  assert(character.world:restore(cued))
  take:lap(function()
    local pose = character:pose()
    for _, tracks in ipairs(joints) do
      take:add_key(tracks, wanted, pose)
    end
  end)

  local recorded = {}
  for _, tracks in ipairs(joints) do
    for _, track in ipairs(tracks) do
      track.times = times
      if wanted[track] then recorded[#recorded + 1] = track end
    end
  end
  return recorded
end
