-- The steps that put a hand into whichever grip style its controls hold.
local hinges = require "poise.grip.hinges"

local steps = {}

---One of a style's numbers, as a control of a character.
---@class poise.grip.Control
---@field value poise.Value
---@field key string
---@field part integer?

---@class poise.grip.Hand
---@field controls poise.grip.Control[]
---@field fingers table|false the step that closes the fingers, for any way of carrying
---@field arm table the step that eases the arm out, for carrying at the side

---@param program poise.Program
---@param side string
---@param joints poise.grip.Joint[]
---@param controls poise.grip.Control[] gains those that the joints need
---@return table step
local function bend(program, side, joints, controls)
  local values, bent = {}, {}
  for i, joint in ipairs(joints) do
    bent[i] = { joint = joint.joint, from = joint.from and program:constant(joint.from), hinges = {} }
    for j, hinge in ipairs(joint.hinges) do
      local name = ("%s grip %s %d"):format(side, hinge.key, hinge.part or 1)
      if not values[name] then
        values[name] = program:control(name, { 0 })
        controls[#controls + 1] = { value = values[name], key = hinge.key, part = hinge.part }
      end
      bent[i].hinges[j] = { axis = hinge.axis, degrees = values[name] }
    end
  end
  return { "bend", joints = bent }
end

---@param program poise.Program
---@param rig poise.Rig
---@param side string one on which the rig has an arm
---@param rest poise.Pose
---@param idle poise.Pose
---@return poise.grip.Hand
function steps.of_hand(program, rig, side, rest, idle)
  local controls, fingers = {}, hinges.of_fingers(rest, rig.arms[side], side)
  return {
    controls = controls,
    fingers = #fingers > 0 and bend(program, side, fingers, controls),
    arm = bend(program, side, hinges.of_arm(idle, rig, side), controls),
  }
end

---What a control is set to for a style.
---@param control poise.grip.Control
---@param style poise.Grip
---@return number
function steps.number(control, style)
  return control.part and style[control.key][control.part] or style[control.key]
end

return steps
