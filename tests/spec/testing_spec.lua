local doll = require "support.doll"
local support = require "support"
local testing = require "poise.testing"

-- Flat strips. The one called "hole" is narrower, so its ends do not meet the other's.
local STRIPS = [[
local poise = require "poise"
local skeleton = poise.skeleton { { name = "whole" }, { name = "hole" } }
local function strip(name, x)
  local positions = { -x, 0, -0.5, x, 0, -0.5, -x, 0, 0.5, x, 0, 0.5 }
  return poise.mesh(skeleton, { name = name, joint = name, positions = positions, indices = { 1, 3, 2, 2, 3, 4 } })
end
return { meshes = { skeleton = skeleton, meshes = { strip("whole", 0.3), strip("hole", 0.2) } } }
]]

local function with_tea(clip, keys)
  local _, character = doll.spawn(keys)
  character:hold("teacup", { fade = 0 })
  character:play(clip, { fade = 0 })
  return character
end

describe("poise.testing", function()
  it("passes a level cup, a pour and a hidden cup", function()
    assert.is_true(testing.never_spills(with_tea "sway") < 0.01)
    assert.is_true(testing.never_spills(with_tea("idle", "tea = { pitch = 30 }")) < 0.01)
    assert.equal(0, testing.never_spills(with_tea("lean", "tea = { weight = 0 }")))
  end)

  it("names the clip, the prop and the time of a spill, at the caller's line", function()
    local character = with_tea("idle", "tea = { ik = 0, level = 0 }")
    local function lean(time)
      if time >= 0.495 then character:play("lean", { fade = 0 }) end
    end
    support.raises(function()
      testing.never_spills(character, { each = lean })
    end, "testing_spec.lua", 'doll in "lean"', "teacup tilts: 30 after 0.52 s")
    assert.near(30, testing.never_spills(character, { limit = 31 }), 0.01)
  end)

  it("does not pass a character that holds nothing", function()
    support.raises(function()
      testing.never_spills((select(2, doll.spawn())))
    end, "held nothing")
  end)

  it("passes a fade and a teleport, and fails a loop that jumps back", function()
    local character = with_tea "bounce"
    testing.no_pops(character, {
      each = function(time)
        character:play(time < 1 and "lean" or "sway")
        character:place(100 * math.floor(time), 0, 0)
      end,
    })
    character:play("slide", { fade = 0, rate = 0.9 })
    support.raises(function()
      testing.no_pops(character)
    end, 'doll in "slide"', "jumps", "after 1.12 s")
  end)

  it("passes the stock cape round a corner, and measures the step between ends that differ", function()
    local world = doll.spawn(nil, { ["capes/strips.lua"] = STRIPS })
    local stock =
      assert(world:cape("default", { at = { 0, 0 }, cells = { { 0, -1 }, { 1, -1 } }, holes = { 2 } }))
    assert(stock:move_to(1, 0))
    assert.equal(0, testing.no_seams(stock, { seconds = 0.3 }))

    local odd =
      assert(world:cape("strips", { at = { 5, 0 }, cells = { { 5, -1 }, { 5, -2 } }, holes = { 2 } }))
    support.raises(function()
      testing.no_seams(odd)
    end, "strips: the gap behind segment 1: 0.1 after")
  end)

  it("refuses wrong arguments", function()
    local character = with_tea "idle"
    for _, case in ipairs {
      { testing.never_spills, "doll", nil, "expected a character" },
      { testing.no_seams, character, nil, "expected a cape" },
      { testing.no_pops, character, { secnds = 1 }, 'did you mean "seconds"' },
      { testing.no_pops, character, { seconds = 0 }, "above 0" },
    } do
      support.raises(function()
        case[1](case[2], case[3])
      end, case[4])
    end
  end)
end)
