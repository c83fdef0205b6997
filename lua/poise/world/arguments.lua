-- Checks what game code passes to a world and the things in it. Errors point at the caller's line.
local core = require "poise.core"
local schema = require "poise.schema"
local spell = require "poise.edit.spell"

local arguments = {}

arguments.FADE = schema.number { default = 0.2, min = 0 }
arguments.SIDE = schema.choice { choices = { "right", "left" } }

---A clean copy of the argument, with its defaults.
---@param of poise.Type
---@param value any
---@param name string
---@return any
function arguments.check(of, value, name)
  local problems = {}
  local clean = schema.check(of, value, problems, { name })
  if problems[1] then error(("%s: %s"):format(spell.path(problems[1].path), problems[1].message), 3) end
  return clean
end

---The entry of that name.
---@generic T
---@param known table<string, T>
---@param name any
---@param what string
---@return T
function arguments.named(known, name, what)
  if type(name) ~= "string" then error(("%s: expected a name, got %s"):format(what, type(name)), 3) end
  return known[name] or error(('no %s "%s"%s'):format(what, name, core.hint(name, known)), 3)
end

---@param fields table<string, poise.Type>
---@return poise.Type
function arguments.options(fields)
  return schema.record { fields = fields, default = {} }
end

return arguments
