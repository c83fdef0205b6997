-- The stout bear. Change a number and save: a world that is watching picks it up at once.
---@type poise.script.Setup
return {
  model = require "models.bouncer",
  clips = { sit_down = { "sit_down", loop = false } },
  -- He has to reach round his belly.
  tea = { bob = 1, offset = { -0.12, 0.11, 0.04 } },
  holds = { tray = { offset = { 0, 0.16, 0.13 } }, lantern = { offset = { 0, 0.08, 0.1 } } },
  mouth = { 0, 0.06, 0.255 },
  cape = { joint = "cape" },
}
