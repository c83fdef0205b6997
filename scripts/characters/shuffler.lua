-- The hunched mole. Change a number and save: a world that is watching picks it up at once.
---@type poise.script.Setup
return {
  model = require "models.shuffler",
  clips = { sit_down = { "sit_down", loop = false } },
  tea = { bob = 1, offset = { -0.02, 0.07, 0.02 } },
  mouth = { 0, 0, 0.21 },
  cape = { joint = "cape" },
}
