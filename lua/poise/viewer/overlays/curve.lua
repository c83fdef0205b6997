local common = require "poise.viewer.overlays.common"

local STEPS_A_SEGMENT = 16

---@type poise.viewer.Overlay
return {
  summary = "Each cape segment's own curve, and the seams between them",

  draw = function(_, stage, canvas)
    for _, cape in ipairs(stage.world:capes()) do
      for segment = 1, cape:count() do
        local path, points = cape:path(segment), {}
        for step = 0, STEPS_A_SEGMENT do
          points[step + 1] = { path:point(path:length() * step / STEPS_A_SEGMENT) }
        end
        canvas:line(points, segment % 2 == 1 and common.WHITE or common.AMBER)
        canvas:dot(points[1], common.BLUE, segment == 1 and 5 or 3)
      end
    end
  end,
}
