-- Vectors as plain lists, for work done at load time. Every function returns a new one.
local vector = {}

---@alias poise.Vector number[] x, y, z

---@param a poise.Vector
---@param b poise.Vector
---@return poise.Vector
function vector.add(a, b)
  return { a[1] + b[1], a[2] + b[2], a[3] + b[3] }
end

---@param a poise.Vector
---@param b poise.Vector
---@return poise.Vector
function vector.sub(a, b)
  return { a[1] - b[1], a[2] - b[2], a[3] - b[3] }
end

---@param v poise.Vector
---@param factor number
---@return poise.Vector
function vector.scale(v, factor)
  return { v[1] * factor, v[2] * factor, v[3] * factor }
end

---@param v poise.Vector
---@param step poise.Vector
---@param amount number
---@return poise.Vector
function vector.add_scaled(v, step, amount)
  return { v[1] + step[1] * amount, v[2] + step[2] * amount, v[3] + step[3] * amount }
end

---@param from poise.Vector
---@param to poise.Vector
---@param t number
---@return poise.Vector
function vector.lerp(from, to, t)
  return vector.add_scaled(from, vector.sub(to, from), t)
end

---@param a poise.Vector
---@param b poise.Vector
---@return number
function vector.dot(a, b)
  return a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
end

---@param a poise.Vector
---@param b poise.Vector
---@return poise.Vector
function vector.cross(a, b)
  return { a[2] * b[3] - a[3] * b[2], a[3] * b[1] - a[1] * b[3], a[1] * b[2] - a[2] * b[1] }
end

---@param v poise.Vector
---@return number
function vector.length(v)
  return math.sqrt(vector.dot(v, v))
end

---@param a poise.Vector
---@param b poise.Vector
---@return number
function vector.distance(a, b)
  return vector.length(vector.sub(a, b))
end

---@param v poise.Vector
---@param fallback? poise.Vector for a `v` with no direction; zero if left out
---@return poise.Vector
function vector.unit(v, fallback)
  local length = vector.length(v)
  return length > 1e-12 and vector.scale(v, 1 / length) or fallback or { 0, 0, 0 }
end

---`v` without its part along `unit`.
---@param v poise.Vector
---@param unit poise.Vector
---@return poise.Vector
function vector.reject(v, unit)
  return vector.add_scaled(v, unit, -vector.dot(v, unit))
end

---Some unit vector at right angles to `unit`.
---@param unit poise.Vector
---@return poise.Vector
function vector.perpendicular(unit)
  return vector.unit(vector.reject(math.abs(unit[2]) < 0.9 and { 0, 1, 0 } or { 0, 0, 1 }, unit))
end

return vector
