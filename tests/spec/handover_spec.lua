local doll = require "support.doll"
local quat = require "poise.quat"
local support = require "support"

describe("a prop that is taken from about half a turn away", function()
  it("keeps turning one way while the hand sways across that line", function()
    local world, character = doll.spawn(nil, { ["props.lua"] = "return { jug = { carry = 'tea' } }" })
    local jug = character:hold("jug", { fade = 0 })
    character:play("sway", { fade = 0 })
    for yaw = 170, 190, 2 do
      jug:place(0, 1, 0.4, yaw)
      character:hold(jug, { fade = 1 })
      local before = { jug:rotation() }
      doll.run(world, 1.1, function()
        local now = { jug:rotation() }
        support.near({ 0 }, { quat.angle(quat.multiply(now, quat.inverse(before))) }, 3)
        before = now
      end, 600)
    end
  end)
end)
