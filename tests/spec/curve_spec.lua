local poise = require "poise"
local support = require "support"
local near = support.near

local K = 0.5522847498

local function quarter()
  return poise.bezier({ 0, 0, 0 }, { K, 0, 0 }, { 1, 0, 1 - K }, { 1, 0, 1 })
end

local function random_curve(dice, offset)
  local points = {}
  for i = 1, 4 do
    points[i] = { offset + dice(-2, 2), dice(-2, 2), offset + dice(-2, 2) }
  end
  return poise.bezier(points[1], points[2], points[3], points[4]), points
end

local function line(from, to)
  return poise.bezier({ 0, 0, from }, { 0, 0, from }, { 0, 0, to }, { 0, 0, to })
end

describe("a Bezier curve", function()
  it("follows the Bernstein polynomials, and meets its ends exactly", function()
    local dice = support.dice(1)
    for _ = 1, 50 do
      local curve, p = random_curve(dice, 0)
      local t, expected = dice(0, 1), {}
      local s = 1 - t
      for i = 1, 3 do
        expected[i] = s ^ 3 * p[1][i] + 3 * s * s * t * p[2][i] + 3 * s * t * t * p[3][i] + t ^ 3 * p[4][i]
      end
      near(expected, { curve:point(t) }, 1e-12)
      assert.same(p[1], { curve:point(0) })
      assert.same(p[4], { curve:point(1) })
      assert.same(p[4], { curve:point(7) })
    end
  end)

  it("measures a quarter circle", function()
    near({ 1.571017 }, { quarter():length() }, 1e-6)
  end)

  it("measures a curve that doubles back, wherever it turns", function()
    for _, turn in ipairs { 0.01, 0.03, 1 / 3, 0.5, 0.98 } do
      -- z = (t - turn)^2, written as a cubic.
      local a, b = turn * turn, (1 - turn) ^ 2
      local curve = poise.bezier(
        { 0, 0, a },
        { 0, 0, a - 2 * turn / 3 },
        { 0, 0, b - 2 * (1 - turn) / 3 },
        { 0, 0, b }
      )
      near({ a + b }, { curve:length() }, 1e-9)
    end
  end)

  it("takes its direction from the next control point where a handle has zero length", function()
    local curve = poise.bezier({ 0, 0, 0 }, { 0, 0, 0 }, { 1, 0, 2 }, { 3, 0, 2 })
    near({ 0.447214, 0, 0.894427 }, { curve:tangent(0) })
    near({ 0.447214, 0, 0.894427 }, { curve:tangent(1e-6) })
    near({ -0.447214, 0, -0.894427 }, { curve:range(1, 0):tangent(1) })
    near({ 0, 0, 1 }, { line(0, 1):tangent(1) })
    near({ 0, 0, 1 }, { select(2, line(0, 1):split(1)):tangent(0) })
    near({ 1, 0, 0 }, { poise.bezier({ 0, 0, 0 }, { 0, 0, 0 }, { 0, 0, 0 }, { 1, 0, 0 }):tangent(0) })
  end)

  it("that is a mere point has length 0, and is found at any distance", function()
    local point = poise.bezier({ 1, 2, 3 }, { 1, 2, 3 }, { 1, 2, 3 }, { 1, 2, 3 })
    assert.equal(0, point:length())
    assert.same({ 1, 2, 3 }, { poise.path({ point }):point(0.5) })
    assert.same({ 0, 0, 1 }, { point:tangent(0.5) })
  end)

  it("splits into parts that retrace the whole, however thin and however far out", function()
    local dice = support.dice(2)
    local edges = { 0, 1e-15, 1e-9, 1 - 1e-9, 1 }
    for i = 1, 300 do
      local curve = random_curve(dice, i % 2 * 1000)
      local at, t = edges[i % 10 + 1] or dice(0, 1), dice(0, 1)
      local left, right = curve:split(at)
      assert.same({ left:point(1) }, { right:point(0) })
      near({ left:tangent(1) }, { right:tangent(0) }, 0)
      near({ curve:point(at * t) }, { left:point(t) }, 1e-9)
      near({ curve:tangent(at * t) }, { left:tangent(t) }, 1e-9)
      near({ curve:point(at + (1 - at) * t) }, { right:point(t) }, 1e-9)
      near({ curve:tangent(at + (1 - at) * t) }, { right:tangent(t) }, 1e-9)
      near({ curve:length() }, { left:length() + right:length() }, 1e-8)
    end
  end)

  it("names a bad argument", function()
    local origin = { 0, 0, 0 }
    support.raises(function()
      poise.bezier(origin, origin, { 0, 0 }, origin)
    end, "point 3", "3 numbers")
    support.raises(function()
      quarter():point(0 / 0)
    end, "t: expected a finite number")
    support.raises(function()
      quarter().length(poise.path { quarter() })
    end, "poise.bezier expected")
  end)
end)

describe("a path", function()
  local function uneven()
    return poise.path {
      poise.bezier({ 0, 0, 0 }, { 0, 0, 0 }, { 0, 0, 0 }, { 0, 0, 1 }),
      line(1, 1),
      line(1, 4),
    }
  end

  it("is measured by distance, not by its pieces", function()
    local path = uneven()
    near({ 4 }, { path:length() }, 1e-12)
    for _, distance in ipairs { 0, 1e-9, 0.1, 1, 2, 3, 4 } do
      near({ 0, 0, distance }, { path:point(distance) }, 1e-11)
      near({ 0, 0, 1 }, { path:tangent(distance) }, 1e-12)
    end
    assert.same({ 0, 0, 0 }, { path:point(-1) })
    assert.same({ 0, 0, 4 }, { path:point(path:length()) })
  end)

  it("has ranges that retrace it, either way round", function()
    local dice = support.dice(3)
    for _ = 1, 100 do
      local curve = random_curve(dice, 0)
      local path = poise.path { curve:split(dice(0, 1)) }
      local from, to, share = dice(0, path:length()), dice(0, path:length()), dice(0, 1)
      local part = path:range(from, to)
      near({ math.abs(to - from) }, { part:length() }, 1e-8)
      near({ path:point(from + (to - from) * share) }, { part:point(part:length() * share) }, 1e-8)
      assert.same({ path:point(to) }, { part:point(part:length()) })
    end
  end)

  it("keeps its direction over a range of no length", function()
    near(
      { math.sqrt(0.5), 0, math.sqrt(0.5) },
      { poise.path({ quarter() }):range(0.7855085, 0.7855085):tangent(0) }
    )
  end)

  it("refuses curves that do not join, and anything that is no curve", function()
    support.raises(function()
      poise.path { line(0, 1), line(2, 3) }
    end, "curve 2 does not join curve 1")
    support.raises(function()
      poise.path { line(0, 1), 5 }
    end, "curves[2]")
    support.raises(function()
      poise.path {}
    end, "from 1 to")
  end)

  it("reports running out of memory, and leaks nothing", function()
    support.fail_each_allocation(function()
      return uneven():range(0.5, 3)
    end)
  end)
end)
