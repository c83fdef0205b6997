-- The models that scripts name or build, each made once and shared.
local model = require "poise.model"
local paths = require "poise.scripts.paths"
local schema = require "poise.schema"

local models = {}

models.schema = schema.either {
  options = { string = schema.text(), table = schema.any() },
  doc = "A glTF file, relative to the script, or `{ skeleton =, clips =, meshes = }` built in Lua",
}

-- By the table that a script built, so that what is worked out from a model lasts while its module does.
local wrapped = setmetatable({}, { __mode = "k" })

---@type poise.Maker
local function load(build, file)
  local folder = build.folder
  build:depend_on(file)
  local options = { read = folder.source.read, allow_outside = folder.source.allow_outside }
  local loaded, message = model.load(folder:path_of(file), options)
  if not loaded then error(message, 0) end
  for i = 2, #loaded.files do
    local beside = loaded.files[i]:sub(#loaded.files[1]:match("^(.-)[^/]*$") + 1)
    build:depend_on(paths.join(paths.folder_of(file), beside))
  end
  return loaded
end

---@param build poise.Build
---@param file string relative to the scripts folder
---@return poise.Model?
---@return string? message
function models.load(build, file)
  return build:try(load, file)
end

---The model that a script's value stands for.
---@param build poise.Build
---@param script string the file that it is written in
---@param value string|table
---@return poise.Model?
---@return string? message
function models.resolve(build, script, value)
  if type(value) == "string" then return models.load(build, paths.join(paths.folder_of(script), value)) end
  if wrapped[value] then return wrapped[value] end
  local made, result = pcall(model.new, value)
  if not made then return nil, tostring(result) end
  if result ~= value then wrapped[value] = result end
  return result
end

return models
