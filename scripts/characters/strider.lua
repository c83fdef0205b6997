-- The lanky hare. Change a number and save: a world that is watching picks it up at once.
---@type poise.script.Setup
return {
  model = require "models.strider",
  clips = { sit_down = { "sit_down", loop = false } },
  -- He carries things high, clear of his knees.
  tea = { bob = 1, offset = { 0, 0.13, 0.03 }, free = "keep" },
  mouth = { 0, 0.035, 0.19 },
  cape = { joint = "cape" },
}
