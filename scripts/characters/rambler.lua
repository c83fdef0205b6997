-- The hare again, with all that a character in a game needs. scenes/hills.lua takes him out.
---@type poise.script.Setup
return {
  model = require "models.strider",
  clips = {
    move = { blend = "pace", { "idle", 0 }, { "walk", 1.3 }, { "run", 3.4 } }, -- metres a second
    walk = { events = { { 0, "step" }, { 0.533, "step" } } },
    run = { events = { { 0, "step" }, { 0.4, "step" } }, tea = { bob = 0.7 } },
    wave = { loop = false },
  },
  layers = { { "speech", mask = { "left_upper_arm", "right_upper_arm", "jaw" } } },
  feet = { plant = true },
  look = { yaw = 70, spread = { chest = 0.15, neck = 0.35 } },
  springs = { { "left_ear_1", limit = 25 }, { "right_ear_1", limit = 25 } },
}
