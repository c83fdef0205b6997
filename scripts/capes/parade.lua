-- The demo's cape, for a wearer who keeps running.
---@type poise.script.Cape
return {
  width = 0.6,
  move_time = 0.4,
  clips = { move = "run", rest = "idle" },
  bounce = 0.05,

  -- The stock ease starts and stops in every cell, as suits a puzzle.
  ease = function(t)
    return t
  end,
}
