---@meta

---@class poise.core
local core = {}

---Makes one folder, unless something of that name is there already.
---@param path string
---@return true?
---@return string? why
function core.make_folder(path) end

---The absolute path of something that exists, with links followed.
---@param path string
---@return string?
---@return string? why
function core.real_path(path) end
