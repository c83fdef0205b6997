local poise = require "poise"
local support = require "support"
local vector = require "poise.vector"

local LEG = 0.9

-- Plays the demo's scene, with its ground or on a level floor, and calls `each` after every frame.
local function play(level, each)
  local world, scene =
    assert(poise.world(support.root .. "/scripts")), dofile(support.root .. "/scripts/scenes/hills.lua")
  local stage, direct = { time = 0 }, nil
  function stage.every(_, _, action)
    direct = action
  end
  world:set_ground(scene.ground)
  scene.start(world, stage)
  local hare = world:characters()[2]
  if level then hare:set("feet.weight", 0) end
  for frame = 1, scene.duration * 60 do
    stage.time = frame / 60
    direct()
    world:update(1 / 60)
    each(hare, frame, scene.ground)
  end
end

describe("the hills scene", function()
  it("keeps the cup within a degree, and planted feet within 0.02 leg lengths of the ground", function()
    local JOINTS, lifts = { "left_foot", "left_toes", "right_foot", "right_toes" }, {}
    play(true, function(hare, frame)
      lifts[frame] = {}
      for _, joint in ipairs(JOINTS) do
        lifts[frame][joint] = select(2, hare:position(joint)) - select(2, hare:position())
      end
    end)

    local tilt, worst, planted, fastest, free_hand = 0, 0, 0, 0, {}
    play(false, function(hare, frame, ground)
      tilt, fastest = math.max(tilt, (hare:measure())), math.max(fastest, hare:get("pace"))
      free_hand[frame] = { hare:pose():position("left_hand") }
      for _, joint in ipairs(JOINTS) do
        local x, y, z = hare:position(joint)
        if lifts[frame][joint] < lifts[1][joint] + 0.02 then
          worst, planted = math.max(worst, math.abs(y - ground(x, z) - lifts[frame][joint])), planted + 1
        end
      end
    end)
    assert.is_true(tilt < 1, tilt)
    assert.is_true(worst < 0.02 * LEG and planted > 600, worst)
    assert.is_true(fastest > 3.39 and vector.distance(free_hand[1], free_hand[30]) > 0.03)
  end)
end)
