-- A scripts folder with a small figure whose measurements are known, for the specs of `check` and `tune`.
local support = require "support"

local dummy = {}

-- The torso is a box 0.4 wide and 0.3 deep, from 1 to 1.5 up. Each arm is 0.6 long.
local MODEL = [[
local poise = require "poise"
local quat = require "poise.quat"
local joints = {
  { name = "hips", position = { 0, 1, 0 } },
  { name = "chest", parent = "hips", position = { 0, 0.25, 0 } },
  { name = "head", parent = "chest", position = { 0, 0.35, 0 } },
}
for _, side in ipairs { { "right", -1 }, { "left", 1 } } do
  local name, x = side[1], side[2]
  joints[#joints + 1] = { name = name .. "_arm", parent = "chest", position = { 0.25 * x, 0.2, 0 } }
  joints[#joints + 1] = { name = name .. "_forearm", parent = name .. "_arm", position = { 0.3 * x, 0, 0 } }
  joints[#joints + 1] = { name = name .. "_hand", parent = name .. "_forearm", position = { 0.3 * x, 0, 0 } }
  joints[#joints + 1] = { name = name .. "_thigh", parent = "hips", position = { 0.1 * x, 0, 0 } }
  joints[#joints + 1] = { name = name .. "_shin", parent = name .. "_thigh", position = { 0, -0.5, 0 } }
  joints[#joints + 1] = { name = name .. "_foot", parent = name .. "_shin", position = { 0, -0.5, 0 } }
end
local skeleton = poise.skeleton(joints)

local positions = {}
for corner = 0, 7 do
  positions[#positions + 1] = corner % 2 * 0.4 - 0.2
  positions[#positions + 1] = math.floor(corner / 2) % 2 * 0.5 - 0.25
  positions[#positions + 1] = math.floor(corner / 4) * 0.3 - 0.15
end
local sides = { 1, 3, 4, 1, 4, 2, 5, 6, 8, 5, 8, 7, 1, 5, 7, 1, 7, 3, 2, 4, 8, 2, 8, 6 }

local function lean(time, degrees)
  return { time, table.unpack(quat.from_degrees { degrees, 0, 0 }) }
end
return {
  skeleton = skeleton,
  meshes = { poise.mesh(skeleton, { name = "box", positions = positions, indices = sides, joint = "chest" }) },
  clips = {
    idle = poise.clip(skeleton, { hips = { position = { { 0, 0, 1, 0 }, { 0.2, 0, 1, 0 } } } }),
    walk = poise.clip(skeleton, {
      hips = { position = { { 0, 0, 1, 0 }, { 0.25, 0, 1.06, 0 }, { 0.5, 0, 1, 0 } } },
      chest = { rotation = { lean(0, 0), lean(0.25, 20), lean(0.5, 0) } },
    }),
    -- It ends far from where it began.
    stoop = poise.clip(skeleton, { chest = { rotation = { lean(0, 0), lean(0.5, 45) } } }),
    tumble = poise.clip(skeleton, {
      hips = { rotation = { lean(0, 0), lean(0.2, 120), lean(0.4, 240), lean(0.6, 360) } },
    }),
  },
}
]]

-- `keys` is more of characters/dummy.lua, as Lua source, and `files` are more scripts.
function dummy.folder(keys, files)
  local folder = support.folder(files)
  support.write(folder .. "/figure.lua", MODEL)
  local setup = ('return {\n  model = require "figure",\n  %s\n}\n'):format(keys or "")
  support.write(folder .. "/characters/dummy.lua", setup)
  return folder
end

return dummy
