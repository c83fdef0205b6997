local doll = require "support.doll"
local support = require "support"

local CLIPS = { "idle", "bounce", "lean", "sway", "slide" }

-- Plays seeded inputs, and gives all that could be seen on the way.
local function play(world, seed)
  local dice, seen = support.dice(seed), {}
  local function pick(list)
    return list[math.floor(dice(1, #list + 1))]
  end
  local actions = {
    function(character)
      character:play(pick(CLIPS), { fade = dice(0, 0.5) })
    end,
    function(character)
      character:set("tea.bob", dice(-1, 2), dice(0, 0.5))
    end,
    function(character)
      character:hold(pick(world:props()), { hand = pick { "right", "left" } })
    end,
    function(character)
      character:place(dice(-2, 2), 0, dice(-2, 2), dice(0, 360))
    end,
    function(character)
      character:remove()
      world:spawn("doll"):hold("teacup")
    end,
  }
  for _ = 1, 60 do
    pick(actions)(pick(world:characters()))
    world:update(dice(0, 0.05))
    for _, character in ipairs(world:characters()) do
      seen[#seen + 1] = table.concat(doll.bits(character), " ")
    end
    for _, prop in ipairs(world:props()) do
      seen[#seen + 1] = ("%a %a %a"):format(prop:position())
    end
  end
  return table.concat(seen, "\n")
end

local function crowd()
  local world, first, folder = doll.spawn("tea = { delay = 0.2 },")
  first:hold("teacup")
  world:spawn("doll")
  world:spawn("doll")
  return world, first, folder
end

describe("a snapshot", function()
  it("gives the same bits for the same inputs, however often it is restored", function()
    local world = crowd()
    play(world, 1)
    local saved = world:snapshot()
    local first = play(world, 2)
    for _ = 1, 2 do
      assert(world:restore(saved))
      assert(first == play(world, 2))
    end
    assert(world:restore(saved))
    assert(first ~= play(world, 3))
  end)

  it("brings back what was removed, and ends what was made since", function()
    local world, character = crowd()
    local cup = character:holding()
    local saved = world:snapshot()
    world:clear()
    local later = world:spawn("doll")
    assert(world:restore(saved))
    assert.same({ true, false, character }, { character:valid(), later:valid(), (cup:holder()) })
    world:clear()
    world:spawn("doll")
    assert.is_false(later:valid())
  end)

  it("survives a reload of numbers, which stay in force", function()
    local world, character, folder = crowd()
    doll.run(world, 0.5)
    local saved, x, y, z = world:snapshot(), character:position("hand.r")
    support.write(folder .. "/characters/doll.lua", doll.setup("tea = { offset = { 0, 0.1, 0 } },"))
    assert(world:reload())
    doll.run(world, 0.25)
    assert(world:restore(saved))
    support.near({ 0.5, x, y, z }, { select(2, character:playing()), character:position("hand.r") })
    world:update(0)
    support.near({ x, y + 0.1, z }, { character:position("hand.r") })
  end)

  it("survives a clip being given its first number", function()
    local world, character, folder = doll.spawn()
    character:play("sway")
    doll.run(world, 0.5)
    local saved = world:snapshot()
    character:play("lean")
    support.write(folder .. "/characters/doll.lua", doll.setup("clips = { sway = { tea = { bob = 2 } } },"))
    assert(world:reload())
    assert(world:restore(saved))
    assert.equal("sway", (character:playing()))
  end)

  it("is refused, changing nothing, once it no longer fits", function()
    local world, character, folder = crowd()
    local saved = world:snapshot()
    support.write(
      folder .. "/doll.lua",
      (doll.MODEL:gsub("%-%-MORE", 'joints[#joints + 1] = { parent = "hips" }'))
    )
    assert(world:reload())
    world:update(0.25)
    support.mentions(select(2, world:restore(saved)), "no longer fits", '"doll"')
    assert.same({ "idle", 0.25 }, { character:playing() })
    support.mentions(select(2, crowd():restore(saved)), "another world")
  end)
end)
