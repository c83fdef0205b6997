local common = require "poise.viewer.overlays.common"
local quat = require "poise.quat"
local vector = require "poise.vector"

---@type poise.viewer.Overlay
return {
  summary = "The hand's IK target, and the pole that the elbow bends toward",

  draw = function(_, stage, canvas)
    for _, cup in ipairs(common.cups(stage)) do
      local holder = cup:holder() --[[@as poise.Character]]
      local turn, side = { holder:rotation() }, select(2, cup:holder())
      local target = vector.add({ holder:position() }, quat.rotate(turn, { holder:get("tea.target") }))
      local shoulder = { holder:position(holder:joint(side .. "_upper_arm")) }
      local forearm = holder:joint(side .. "_forearm")
      local elbow = forearm and { holder:position(forearm) } or shoulder
      local pole = quat.rotate(turn, vector.unit { holder:get("tea.pole") })
      local tip = vector.add_scaled(elbow, pole, vector.distance(shoulder, target) / 2)

      canvas:line({ shoulder, elbow, target }, common.WHITE)
      canvas:line({ elbow, tip }, common.AMBER)
      canvas:dot(tip, common.AMBER)
      canvas:dot(target, common.WHITE, 7)
      canvas:dot(target, common.RED, 5)
    end
  end,
}
