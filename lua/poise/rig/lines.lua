-- A guessed rig, as the lines of a setup that would say the same.
local clips = require "poise.rig.clips"
local given = require "poise.rig.given"
local rig = require "poise.rig"
local spell = require "poise.edit.spell"

local lines = {}

---A joint by its name, or by its node where the name would find another.
---@param skeleton poise.Skeleton
---@param id integer
---@return string
local function reference(skeleton, id)
  local name = skeleton:name(id)
  return name and skeleton:joint(name) == id and spell.text(name) or ("{ node = %d }"):format(id - 1)
end

---The joints that fill a key of a setup's `joints`.
---@param found poise.Rig
---@param key string
---@return integer[]
function lines.joints_of(found, key)
  local side, kind = key:match("(.*)_(.*)")
  if not side then return { found[key] } end
  local arm, leg = found.arms[side] or {}, found.legs[side] or {}
  return kind == "arm" and { arm.upper, arm.forearm, arm.hand } or { leg.thigh, leg.shin, leg.foot }
end

---@param model poise.Model
---@param found poise.Rig
---@return string[] lines of Lua, each a part of a setup's table
function lines.of_guesses(model, found)
  local text = { ("facing = %s,"):format(spell.text(found.facing)), "joints = {" }
  for _, keys in ipairs { given.TRUNK, given.LIMBS } do
    for _, key in ipairs(keys) do
      local names = {}
      for i, id in ipairs(lines.joints_of(found, key)) do
        names[i] = reference(model.skeleton, id)
      end
      local value = keys == given.TRUNK and names[1] or "{ " .. table.concat(names, ", ") .. " }"
      if #names > 0 then text[#text + 1] = ("  %s = %s,"):format(key, value) end
    end
  end
  text[#text + 1] = "},"
  text[#text + 1] = "clips = {"
  for _, role in ipairs(clips.ROLES) do
    local name = rig.clips(model, found)[role]
    if name then text[#text + 1] = ("  %s = %s,"):format(role, spell.text(name)) end
  end
  text[#text + 1] = "},"
  return text
end

---@param found poise.Rig
---@return string[] what is unsure, from the hips outward
function lines.of_doubts(found)
  local doubts = { found.doubts.facing }
  for _, keys in ipairs { given.TRUNK, given.LIMBS } do
    for _, key in ipairs(keys) do
      doubts[#doubts + 1] = found.doubts[key]
    end
  end
  return doubts
end

return lines
