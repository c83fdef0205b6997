-- Moves one document's nodes, with their meshes, materials and textures, into another.
local schema = require "poise.schema"

-- For each list that moves: where its items name things in a list. A step of a path is a pattern for keys.
local REFERENCES = {
  nodes = { ["children/.*"] = "nodes", mesh = "meshes", skin = "skins" },
  skins = { ["joints/.*"] = "nodes", skeleton = "nodes", inverseBindMatrices = "accessors" },
  meshes = {
    ["primitives/.*/attributes/.*"] = "accessors",
    ["primitives/.*/targets/.*/.*"] = "accessors",
    ["primitives/.*/indices"] = "accessors",
    ["primitives/.*/material"] = "materials",
  },
  materials = {
    [".*Texture/index"] = "textures",
    ["pbrMetallicRoughness/.*Texture/index"] = "textures",
    ["extensions/.*/.*Texture/index"] = "textures",
  },
  textures = { source = "images", sampler = "samplers", ["extensions/.*/source"] = "images" },
  images = { bufferView = "bufferViews" },
  samplers = {},
  accessors = { bufferView = "bufferViews", ["sparse/.*/bufferView"] = "bufferViews" },
  bufferViews = {},
}

---@param value any
---@param path string
---@param amount integer added to the index at the end of the path
local function shift(value, path, amount)
  if type(value) ~= "table" then return end
  local step, rest = path:match("^([^/]*)/?(.*)$")
  for _, key in ipairs(schema.keys(value)) do
    if tostring(key):find("^" .. step .. "$") then
      if rest == "" then value[key] = value[key] + amount end
      shift(value[key], rest, amount)
    end
  end
end

---Cameras, lights and material variants belong to the file that they are in.
---@param root table
local function leave_behind(root)
  for _, node in ipairs(root.nodes) do
    node.camera, node.extensions = nil, nil
  end
  for _, mesh in ipairs(root.meshes or {}) do
    for _, primitive in ipairs(mesh.primitives) do
      primitive.extensions = nil
    end
  end
end

---@param document poise.bake.Document
---@param list string
---@param names string[]?
local function unite(document, list, names)
  local present = {}
  for _, name in ipairs(document.root[list] or {}) do
    present[name] = true
  end
  for _, name in ipairs(names or {}) do
    if not present[name] then document:add(list, name) end
  end
end

---@param document poise.bake.Document
---@param scion poise.bake.Document used up by this
---@return integer[] tops its topmost nodes, as they are numbered now
return function(document, scion)
  local root, before, tops = scion.root, {}, {}
  leave_behind(root)
  document:adopt_buffers(root, function(_, place)
    return place == 1 and table.concat(scion.chunks) or nil
  end)
  for list in pairs(REFERENCES) do
    before[list] = #(document.root[list] or {})
  end
  for list, references in pairs(REFERENCES) do
    for _, item in ipairs(root[list] or {}) do
      for path, named in pairs(references) do
        shift(item, path, before[named])
      end
      document:add(list, item)
    end
  end
  unite(document, "extensionsUsed", root.extensionsUsed)
  unite(document, "extensionsRequired", root.extensionsRequired)
  for i, node in ipairs(scion:tops()) do
    tops[i] = node + before.nodes
  end
  return tops
end
