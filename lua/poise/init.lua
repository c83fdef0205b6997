local core = require "poise.core"

---Procedural animation for games. docs/lua.md is the reference.
---@class poise
local poise = {
  skeleton = core.skeleton,
  clip = core.clip,
  pose = core.pose,
  mask = core.mask,
  ik = { two_bone = core.two_bone },
}

return poise
