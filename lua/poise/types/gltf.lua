---@meta

---@class poise.core
local core = {}

---A .glb or .gltf file, with every buffer and image that it names.
---@param path string
---@return string? json
---@return string binary_chunk or else why it cannot be read
---@return table<string, string> contents by URI
function core.unpack_gltf(path) end

---@param format "float"|"uint32"|"uint16"
---@param numbers number[]
---@return string bytes
function core.pack(format, numbers) end
