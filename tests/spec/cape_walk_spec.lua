-- What must hold in every frame of a random walk, measured on the triangles themselves.
local capes = require "support.capes"
local cloth = require "cloth"
local quat = require "poise.quat"
local support = require "support"
local vector = require "poise.vector"

local RADIUS = 3

local function zigzag(t, period)
  return math.abs(t % period - period / 2)
end

-- Ramps, crests and dips, with their creases on the edges of cells and through their middles.
local GROUNDS = {
  flat = function()
    return 0
  end,
  ramps = function(x)
    return 0.5 * zigzag(x - 0.5, 3)
  end,
  terraces = function(_, z)
    return 0.5 * math.max(0.5, math.min(zigzag(z, 6), 2))
  end,
  steep = function(x)
    return zigzag(x - 0.5, 3)
  end,
  slanting = function(x, z)
    return 0.7 * zigzag(x + z, 5)
  end,
  hills = function(x, z)
    return 0.7 * math.sin(x) + 0.35 * math.cos(2 * z)
  end,
  steps = function(x, z)
    return 0.25 * (math.floor(x + 0.5) % 3) + 0.15 * (math.floor(z + 0.5) % 2)
  end,
}

local function bone_error(cape, wearer)
  local vertices, last = cape:vertices(1), cape:vertices(1):count()
  local middle, ahead = { vertices:position(last - 6) }, vector.scale({ cape:path(1):tangent(0) }, -1)
  local rotation = { wearer:rotation "hem" }
  local turn = vector.length(vector.cross(ahead, quat.rotate(rotation, { 0, 0, 1 })))
  return vector.distance(middle, { wearer:position "hem" }), math.deg(turn)
end

local function new_walk(options)
  local world, middle = capes.world(options.rules), options.middle or 0
  local ground = GROUNDS[options.ground]
  assert(world:set_ground(ground))
  local walk = { world = world, worn = {}, wearers = {}, dice = support.dice(options.seed or 1) }
  walk.terrain = cloth.terrain(ground, middle - RADIUS - 2, middle + RADIUS + 2)
  walk.worst = { low = math.huge, high = 0, gap = math.huge, vertex = 0, wearer = 0, bone = 0, bone_turn = 0 }
  for i = 1, options.capes or 3 do
    local layout = capes.line(middle + 2 * i - 4, middle + RADIUS, options.length or 6)
    layout.holes = { 2 }
    walk.worn[i], walk.wearers[i] = capes.worn(world, layout)
  end
  return walk
end

local function step(walk, dt)
  local worst, segments, before, places = walk.worst, capes.segments(walk.world), {}, {}
  for i, vertices in ipairs(segments) do
    before[i] = vertices and cloth.bytes(vertices)
  end
  for i, wearer in ipairs(walk.wearers) do
    places[i] = { wearer:position() }
  end
  walk.world:update(dt)

  local low, high, gap = cloth.survey(walk.terrain, segments)
  worst.low, worst.high, worst.gap =
    math.min(worst.low, low), math.max(worst.high, high), math.min(worst.gap, gap)
  for i, vertices in ipairs(segments) do
    if vertices then worst.vertex = math.max(worst.vertex, cloth.travel(vertices, before[i]) / dt) end
  end
  for i, wearer in ipairs(walk.wearers) do
    local distance, turn = bone_error(walk.worn[i], wearer)
    worst.wearer = math.max(worst.wearer, vector.distance(places[i], { wearer:position() }) / dt)
    worst.bone, worst.bone_turn = math.max(worst.bone, distance), math.max(worst.bone_turn, turn)
  end
end

-- Frames are long and uneven, so that few of them still meet every phase of a move.
local function play(walk, longest_frame)
  local moving
  repeat
    step(walk, walk.dice(0.005, longest_frame))
    moving = false
    for _, cape in ipairs(walk.worn) do
      moving = moving or cape:moving()
    end
  until not moving
end

local function wander(options)
  local walk, moves = new_walk(options), 0
  while moves < options.moves do
    local before = moves
    for _ = 1, options.queued or 1 do
      for _, cape in ipairs(walk.worn) do
        if capes.wander(cape, walk.dice, options.middle or 0, RADIUS) then moves = moves + 1 end
      end
    end
    assert(moves > before, "every wearer is stuck")
    if options.meddle then options.meddle(walk) end
    play(walk, options.longest_frame or 0.2)
  end
  local worst = walk.worst
  capes.report(
    "%s: %.4f to %.4f above the ground, layers %.4f apart",
    options.ground,
    worst.low,
    worst.high,
    worst.gap
  )
  capes.report(
    "speed x %.2f, bone %.1e and %.1e degrees off",
    worst.vertex / worst.wearer,
    worst.bone,
    worst.bone_turn
  )
  assert(worst.low > 0, "cloth went below the ground by " .. -worst.low)
  assert(worst.gap > 0.01, "layers came within " .. worst.gap)
  return worst
end

describe("capes on a random walk", function()
  for _, middle in ipairs { 0, 1000 } do
    for seed, ground in ipairs { "flat", "ramps", "terraces", "steep", "slanting", "hills" } do
      it(("stay whole, apart, slow and on their bones: %s, %d cells out"):format(ground, middle), function()
        local worst = wander { ground = ground, middle = middle, moves = 300, seed = seed + middle }
        assert(worst.gap < 0.1, "no two capes ever crossed")
        assert(
          worst.vertex <= 2.5 * worst.wearer,
          "a vertex outran the wearers by " .. worst.vertex / worst.wearer
        )
        support.near({ 0 }, { worst.bone }, middle == 0 and 1e-4 or 1e-3)
        support.near({ 0 }, { worst.bone_turn }, 0.01)
      end)
    end

    it(("float at most 0.05 over ramps of 0.5, %d cells out"):format(middle), function()
      for _, ground in ipairs { "ramps", "terraces" } do
        local worst = wander { ground = ground, middle = middle, moves = 120, capes = 1, length = 2 }
        assert(worst.high <= 0.05, "it floated by " .. worst.high)
      end
    end)
  end

  it("are no faster in short frames", function()
    for _, ground in ipairs { "flat", "steep" } do
      local worst = wander { ground = ground, moves = 60, longest_frame = 0.02 }
      assert(
        worst.vertex <= 2.5 * worst.wearer,
        "a vertex outran the wearers by " .. worst.vertex / worst.wearer
      )
    end
  end)

  it("clear steps", function()
    wander { ground = "steps", moves = 150 }
  end)

  it("keep apart when stretch and bounce are on", function()
    for _, ground in ipairs { "flat", "steep" } do
      wander { ground = ground, moves = 150, rules = "{ stretch = 0.6, bounce = 0.2 }" }
    end
  end)

  it("keep apart through queued moves, tears, growth and removal", function()
    wander {
      ground = "ramps",
      moves = 400,
      queued = 3,
      meddle = function(walk)
        local cape, all = walk.worn[math.floor(walk.dice(1, 4))], walk.world:capes()
        if cape:count() < 4 then
          for _ = 1, 3 do
            capes.wander(cape, walk.dice, 0, RADIUS, "grow")
          end
        end
        if cape:count() > 3 then assert(walk.dice(0, 1) < 0.8 and cape:tear(3) or cape:shrink()) end
        if walk.dice(0, 1) < 0.3 then capes.wander(cape, walk.dice, 0, RADIUS, "grow") end
        if #all > 7 then all[4]:remove() end
      end,
    }
  end)
end)

describe("the survey of a walk", function()
  it("notices rules that let cloth sink into the ground or cut through cloth", function()
    support.raises(function()
      wander {
        ground = "steep",
        moves = 30,
        rules = "{ slope = function(x, z, ground) return ground(x, z) end }",
      }
    end, "below the ground")
    support.raises(function()
      wander { ground = "flat", moves = 60, rules = "{ stack = function(layer) return layer % 2 * 0.06 end }" }
    end, "layers came within -")
  end)
end)
