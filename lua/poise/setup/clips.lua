-- What a character can play: the entries of its `clips`, the aliases that are guessed, and each clip by its name.
local core = require "poise.core"
local rig = require "poise.rig"
local schema = require "poise.schema"

local clips = {}

---@class poise.Setup
---@field lacks_idle? boolean whether the rest pose stands in for one

local GUESSED = { "idle", "walk", "run", "sit" }

local FIELDS = {
  schema.either {
    options = { string = schema.text(), number = schema.number { whole = true, min = 1 } },
    doc = "The model's clip, by name or position; the entry's own name if left out",
  },
  loop = schema.boolean { default = true, doc = "If false, it stops at its end and tells `finished`" },
  rate = schema.number { default = 1, slider = { -3, 3 }, doc = "Its speed; below 0 it runs backward" },
}

---@param more table<string, poise.Type> what features add to an entry
---@return poise.Type
function clips.schema(more)
  local entry = schema.record { shorthand = true, fields = schema.with(FIELDS, more) }
  return schema.map {
    items = entry,
    default = {},
    doc = "Aliases and settings. A clip's own name always plays too",
  }
end

---@param setup poise.Setup
---@param name string
---@param clip poise.Clip
---@param config table
---@param entry string? the key in `clips` that the settings are written under
local function add(setup, name, clip, config, entry)
  table.insert(setup.motions, { name = name, clip = clip, config = config, entry = entry, own = {} })
  setup.motion_at[name] = #setup.motions
end

---@param setup poise.Setup
---@param guessed table<string, string>
---@return table<poise.Clip, string|false> entries the only one that names each clip
local function add_entries(setup, guessed)
  local entries, model = {}, setup.model
  for _, name in ipairs(schema.keys(setup.config.clips)) do
    local config = setup.config.clips[name]
    local clip, message = model:clip(config[1] or name)
    if not clip and not config[1] and guessed[name] then clip = model:clip(guessed[name]) end
    if clip then
      add(setup, name, clip, config, name)
      entries[clip] = entries[clip] == nil and name
    else
      setup:report({ "clips", name }, message --[[@as string]])
    end
  end
  return entries
end

---Sets a setup's `motions`, `motion_at` and `idle`.
---@param setup poise.Setup
function clips.compile(setup)
  local model, guessed = setup.model, rig.clips(setup.model, setup.rig)
  local plain = schema.check(setup.schema.fields.clips.items, {}, {})
  setup.motions, setup.motion_at = {}, {}
  local entries = add_entries(setup, guessed)

  -- A clip that just one entry names has that entry's settings under its other names too.
  ---@param name string
  ---@param clip poise.Clip
  local function add_unlisted(name, clip)
    local entry = entries[clip] or nil
    if not setup.motion_at[name] then
      add(setup, name, clip, entry and setup.config.clips[entry] or plain, entry)
    end
  end
  for i, clip in ipairs(model.clips) do
    add_unlisted(model.clip_names[i], clip)
  end
  for _, alias in ipairs(GUESSED) do
    if guessed[alias] then add_unlisted(alias, assert(model:clip(guessed[alias]))) end
  end
  if not setup.motion_at.idle then
    add(setup, "idle", core.clip(setup.skeleton, {}), plain)
    setup.lacks_idle = true
  end
  setup.idle = core.pose(setup.skeleton):sample(setup.motions[setup.motion_at.idle].clip, 0)
end

return clips
