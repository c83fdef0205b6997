local core = require "poise.core"

---Procedural animation for games. docs/lua.md is the reference.
---@class poise
local poise = {
  load = require("poise.model").load,
  skeleton = core.skeleton,
  clip = core.clip,
  pose = core.pose,
  mask = core.mask,
  mesh = core.mesh,
  ik = { two_bone = core.two_bone },
}

poise.bezier = core.bezier
poise.path = core.path

return poise
