-- The parts of a setup, in the order that their steps run.
---@type poise.Feature[]
return {
  (require "poise.setup.layers"),
  (require "poise.setup.holds"),
  (require "poise.grip.feature"),
  (require "poise.setup.support"),
  (require "poise.setup.cape"),
}
