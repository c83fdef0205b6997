-- The crowd of worlds.c: each character is midway through a long fade between two clips, and holds tea.
local model_world = require "support.model_world"

local FADE = 1e6

-- `parts` has { clip, time, clip, time } for each character. A rate of 0 is every frame.
-- Returns the world and its update.
return function(model, parts, blend, threads, rate)
  local world = model_world(model, threads)
  for _, part in ipairs(parts) do
    local character = world:spawn("subject")
    character:play(part[1], { time = part[2], fade = 0 })
    character:play(part[3], { time = part[4], fade = FADE, restart = true })
    character:hold("teacup", { fade = 0 })
    if rate > 0 then character:set_update_rate(rate) end
  end
  world:update(blend * FADE)
  return world, function(dt)
    world:update(dt)
  end
end
