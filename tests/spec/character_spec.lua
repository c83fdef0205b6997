local doll = require "support.doll"
local support = require "support"
local vector = require "poise.vector"

local near = support.near

local function hips_x(character)
  return (character:position("hips"))
end

describe("a character", function()
  it("plays its idle and has a pose from the moment that it is spawned", function()
    local _, character = doll.spawn()
    assert.same({ "idle", 0 }, { character:playing() })
    near({ -0.8, 1.4, 0 }, { character:position("hand.r") })
    assert.equal(character:pose().skeleton:joint("hand.r"), character:joint("right_hand"))
  end)

  it("faces +X at a yaw of 90, and keeps its yaw when none is given", function()
    local _, character = doll.spawn("scale = 2,")
    character:place(0, 0, 0, 90)
    character:place(10, 20, 30)
    near({ 10, 20, 30 }, { character:position() })
    support.near_rotation({ 0, 0.5 ^ 0.5, 0, 0.5 ^ 0.5 }, { character:rotation() })
    near({ 10, 22.8, 31.6 }, { character:position("hand.r") })
    near({ 0, 0, -2, 0, 0, 2, 0, 0, 2, 0, 0, 0, 10, 20, 30, 1 }, { character:matrix() })
  end)

  it("is turned to face +Z, whichever way its model faces", function()
    local _, character = doll.spawn('facing = "+X",')
    near({ 0, 1.4, 0.8 }, { character:position("hand.l") })
  end)

  it("gives a pose that can be worked on", function()
    local world, character = doll.spawn()
    character:play("lean", { fade = 0 })
    world:update(0)
    local _, _, _, x, y, z, w = character:pose():get("chest")
    support.near_rotation({ math.sin(math.rad(15)), 0, 0, math.cos(math.rad(15)) }, { x, y, z, w })
  end)

  it("is no longer valid once removed, though its place is used again", function()
    local world, character = doll.spawn()
    character:remove()
    character:remove()
    local next_one = world:spawn("doll")
    assert.is_false(character:valid())
    assert.same({ next_one }, world:characters())
    for _, method in ipairs { "position", "playing", "pose", "meshes", "measure", "matrix" } do
      support.raises(function()
        character[method](character)
      end, "has been removed")
    end
    world:clear()
    assert.is_false(next_one:valid())
  end)
end)

describe("playing", function()
  it("loops, and does nothing when asked for the current clip", function()
    local world, character = doll.spawn()
    character:play("slide", { fade = 0 })
    world:update(1.25)
    character:play("slide")
    world:update(0.25)
    assert.same({ "slide", 0.5 }, { character:playing() })
    near({ 0.5 }, { hips_x(character) })
    character:play("slide", { restart = true, fade = 0 })
    assert.same({ "slide", 0 }, { character:playing() })
  end)

  it("stops a one-shot at its end, however slow the frame, and says so once", function()
    local world, character = doll.spawn('clips = { once = { "slide", loop = false } },')
    local heard = {}
    character:on("finished", function(who, clip)
      heard[#heard + 1] = who == character and clip
    end)
    character:play("once", { fade = 0 })
    for i, dt in ipairs { 0.9, 1.6, 0.1 } do
      world:update(dt)
      near({ i == 1 and 0.9 or 1 }, { hips_x(character) })
    end
    assert.same({ "once" }, heard)
  end)

  it("wraps in reverse, and never to the duration itself", function()
    local world, character = doll.spawn()
    character:play("slide", { fade = 0, time = 0.25, rate = -1 })
    world:update(0.5)
    assert.same({ "slide", 0.75 }, { character:playing() })
    character:play("slide", { time = -1e-17 })
    assert.is_true(select(2, character:playing()) < 1)
  end)

  it("cross-fades at a steady pace", function()
    local world, character = doll.spawn()
    character:play("slide", { fade = 0.4, rate = 0, time = 0.5 })
    for _, share in ipairs { 0.25, 0.5, 0.75, 1, 1 } do
      world:update(0.1)
      near({ 0.5 * share }, { hips_x(character) })
    end
  end)

  it("never snaps, however often a fade is interrupted", function()
    local world, character = doll.spawn()
    local dice, before = support.dice(1), { character:position("hips") }
    for _, every in ipairs { 1, 2, 7, 19 } do
      doll.run(world, 5, function(frame)
        local now = { character:position("hips") }
        -- Over a fade of 2 s between poses at most 1 apart, with 1.5 s left at the least.
        near({ 0 }, { vector.distance(now, before) }, 1 / 90)
        before = now
        if frame % every == 0 then
          character:play("slide", { fade = 2, restart = true, rate = 0, time = dice(0, 0.99) })
        end
      end)
    end
  end)

  it("gives a clip's own name the settings of the one entry that names it", function()
    local world, character = doll.spawn('clips = { fast = { "slide", rate = 2 } },')
    character:play("slide", { fade = 0 })
    world:update(0.25)
    assert.same({ "slide", 0.5 }, { character:playing() })
  end)

  it("takes an alias and its clip's own name for one clip", function()
    local world, character = doll.spawn('clips = { glide = "slide" },')
    character:play("glide", { fade = 0 })
    world:update(0.25)
    character:play("slide")
    world:update(0.125)
    assert.same({ "slide", 0.375 }, { character:playing() })
    near({ 0.375 }, { hips_x(character) })
  end)

  it("says when a dot was typed for a colon", function()
    local world, character = doll.spawn()
    for _, method in ipairs { character.play, character.position, world.update, world:prop("teacup").position } do
      support.raises(function()
        method("slide")
      end, "character_spec.lua", "with a colon")
    end
  end)

  it("names a wrong clip or option at the caller's line", function()
    local world, character = doll.spawn()
    support.raises(function()
      character:play("slid")
    end, "character_spec.lua", 'no clip "slid" (did you mean "slide"?)')
    support.raises(function()
      character:play("slide", { fades = 1 })
    end, "character_spec.lua", 'options.fades: unknown key (did you mean "fade"?)')
    support.raises(function()
      world:update(-1)
    end, "dt: expected 0 or more seconds")
  end)
end)

describe("set and get", function()
  it("tween one character's number, and nil goes back to the setup's", function()
    local world, character = doll.spawn("tea = { ik = 0.8 },")
    local other = world:spawn("doll")
    character:set("tea.ik", 0, 0.4)
    world:update(0.1)
    near({ 0.6, 0.8 }, { character:get("tea.ik"), other:get("tea.ik") })
    world:update(0.3)
    assert.equal(0, character:get("tea.ik"))
    character:set("tea.ik", nil)
    assert.equal(0.8, character:get("tea.ik"))
  end)

  it("take a vector, or for bob one number", function()
    local _, character = doll.spawn("tea = { bob = 2 },")
    assert.same({ 2 }, { character:get("tea.bob") })
    character:set("tea.bob", { 1, 2, 3 })
    assert.same({ 1, 2, 3 }, { character:get("tea.bob") })
    assert.same(
      { "right", 1, 45 },
      { character:get("tea.hand"), character:get("scale"), character:get("tea.wrist.swing") }
    )
  end)

  it("refuse a wrong name or value", function()
    local _, character = doll.spawn()
    support.raises(function()
      character:set("tea.bbo", 1)
    end, 'no number "tea.bbo" (did you mean "tea.bob"?)')
    support.raises(function()
      character:set("tea.ik", 2)
    end, "expected a number from 0 to 1, got 2")
  end)
end)
