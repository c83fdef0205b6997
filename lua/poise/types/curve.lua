---@meta

---@class poise.core
local core = {}

---A cubic Bezier curve, or a part of one. `t` is clamped to 0 and 1.
---@class poise.Bezier
local Bezier = {}

---A cubic from four control points, each `{ x, y, z }`.
---@param first number[]
---@param second number[]
---@param third number[]
---@param last number[]
---@return poise.Bezier
function core.bezier(first, second, third, last) end

---@param t number
---@return number x, number y, number z
function Bezier:point(t) end

---Of unit length.
---@param t number
---@return number x, number y, number z
function Bezier:tangent(t) end

---@return number
function Bezier:length() end

---@param t number
---@return poise.Bezier before, poise.Bezier after
function Bezier:split(t) end

---Runs backward if `to` is the lesser.
---@param from number
---@param to number
---@return poise.Bezier
function Bezier:range(from, to) end

---Curves end to end, measured by distance. Distances are clamped to the path.
---@class poise.Path
local Path = {}

---@param curves poise.Bezier[] each starts where the one before it ends
---@return poise.Path
function core.path(curves) end

---@return number
function Path:length() end

---@param distance number
---@return number x, number y, number z
function Path:point(distance) end

---Of unit length.
---@param distance number
---@return number x, number y, number z
function Path:tangent(distance) end

---Runs backward if `to` is the lesser.
---@param from number
---@param to number
---@return poise.Path
function Path:range(from, to) end

---A mesh made ready to bend along its Z axis.
---@class poise.Ribbon
local Ribbon = {}

---@param mesh poise.Mesh
---@param options? { rounding?: number } how near in z, as a share of the length, vertices must be to share a ring
---@return poise.Ribbon
function core.ribbon(mesh, options) end

---Lays the mesh's least z at the distance `from`, and its greatest at `to`.
---@param path poise.Path
---@param from? number 0 if absent
---@param to? number the path's end if absent
---@param vertices? poise.Vertices an earlier result, to use again
---@return poise.Vertices
function Ribbon:deform(path, from, to, vertices) end
