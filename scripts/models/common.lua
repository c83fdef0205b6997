-- What the body builder and the animators share: the two sides, and a little arithmetic.
local common = {}

---@class cast.Side
---@field name "left"|"right"
---@field sign integer the side's direction along X

---@type cast.Side[]
common.SIDES = { { name = "left", sign = 1 }, { name = "right", sign = -1 } }

---A point given for the left side, moved to `side`.
---@param point number[]
---@param side cast.Side
---@return number[]
function common.mirror(point, side)
  return { point[1] * side.sign, point[2], point[3] }
end

---Angles given for the left side, as they are on `side`.
---@param degrees number[]
---@param side cast.Side
---@return number[]
function common.mirror_angles(degrees, side)
  return { degrees[1], degrees[2] * side.sign, degrees[3] * side.sign }
end

---Rises smoothly from 0 to 1 as `value` goes from `from` to `to`.
---@param from number
---@param to number
---@param value number
---@return number
function common.ease(from, to, value)
  local t = math.max(0, math.min(1, (value - from) / (to - from)))
  return t * t * (3 - 2 * t)
end

---Rises smoothly from 0 at `from` to 1 half way, and is back at 0 by `to`.
---@param from number
---@param to number
---@param value number
---@return number
function common.pulse(from, to, value)
  local middle = (from + to) / 2
  return common.ease(from, middle, value) - common.ease(middle, to, value)
end

---A cosine that peaks at every whole number.
---@param cycles number
---@return number
function common.wave(cycles)
  return math.cos(2 * math.pi * cycles)
end

---Blends two numbers, or two tables of the same shape.
---@generic T
---@param a T
---@param b T
---@param t number
---@return T
function common.mix(a, b, t)
  if type(a) == "number" then return a + (b - a) * t end
  local mixed = {}
  for key, value in pairs(a) do
    mixed[key] = common.mix(value, b[key], t)
  end
  return mixed
end

---Skins a shape to a chain of joints that runs along one axis.
---@param axis integer 1, 2 or 3
---@param first string the joint that the chain starts with
---@param links { [1]: string, [2]: number, [3]: number }[] each later joint, and the stretch where it takes over
---@return poise.Shape.Skin
function common.chain(axis, first, links)
  return function(at)
    local joint = first
    for _, link in ipairs(links) do
      local share = common.ease(link[2], link[3], at[axis])
      if share < 1 then return joint, link[1], share end
      joint = link[1]
    end
    return joint
  end
end

return common
