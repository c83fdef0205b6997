-- The cast's capes. Change a number or a rule and save: the capes that are already out take the new shape.
---@type poise.script.Cape
return {
  width = 0.6,
  move_time = 0.45,
  clips = { move = "run", rest = "idle" },

  -- Both are off unless given.
  stretch = 0.25,
  bounce = 0.07,

  -- How far a cape is lifted when `layer` capes lie under it.
  stack = function(layer)
    return layer * 0.05
  end,
}
