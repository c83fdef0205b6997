-- Worlds with the doll in them.
local poise = require "poise"
local scripts = require "support.doll_scripts"
local support = require "support"

local doll = { MODEL = scripts.MODEL, setup = scripts.setup }

function doll.folder(keys, files)
  local all = { ["doll.lua"] = doll.MODEL, ["characters/doll.lua"] = doll.setup(keys) }
  for path, text in pairs(files or {}) do
    all[path] = text
  end
  return support.folder(all)
end

-- A world, a doll in it, and the folder.
function doll.spawn(keys, files, options)
  local folder = doll.folder(keys, files)
  local world = assert(poise.world(folder, options))
  return world, world:spawn("doll"), folder
end

-- Why a folder does not load.
function doll.refusal(keys, files, options)
  local world, message = poise.world(doll.folder(keys, files), options)
  assert(world == nil, "it loaded")
  return message
end

-- Updates at 60 Hz, or at `rate`, and calls `each` with the frame's number after every update.
function doll.run(world, seconds, each, rate)
  for frame = 1, math.floor(seconds * (rate or 60) + 0.5) do
    world:update(1 / (rate or 60))
    if each then each(frame) end
  end
end

-- Every joint's position and rotation, as text that differs if any bit does.
function doll.bits(character)
  local pose, parts = character:pose(), {}
  for joint = 1, pose.skeleton.count do
    parts[joint] = ("%a %a %a "):format(pose:position(joint)) .. ("%a %a %a %a"):format(pose:rotation(joint))
  end
  return parts
end

return doll
