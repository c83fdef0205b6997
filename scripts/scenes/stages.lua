-- The five stages of the tea hold, side by side. Each runner has one stage more than the one before it.
local NONE = { 0, 0, 0 }

local STAGES = {
  { "1 Pose the arm", level = 0, ik = 0 },
  { "2 Level the cup", ik = 0 },
  { "3 Reach by IK", bob = 0, lean_offset = NONE, tilt_offset = NONE },
  { "4 Add late bob", lean_offset = NONE, tilt_offset = NONE },
  { "5 Add the lean", lean_offset = { 0, -0.15, 0.45 }, tilt_offset = { 0, 0.2, 0 } },
}

---@type poise.script.Scene
return {
  duration = 2.4,
  camera = { target = { 0.05, 0.85, 0 }, distance = 11.6, yaw = 0, pitch = 6, fov = 22 },
  overlays = { "spill", "tilt", "trail" },

  start = function(world, stage)
    for i, settings in ipairs(STAGES) do
      local runner = world:spawn "strider"
      runner:place((i - 3) * 1.15, 0, 0, 60)
      runner:play("run", { fade = 0 })
      runner:hold("teacup", { fade = 0 })
      for _, key in ipairs { "level", "ik", "bob", "lean_offset", "tilt_offset" } do
        runner:set("tea." .. key, settings[key])
      end
      stage:label(runner, settings[1])
    end
  end,
}
