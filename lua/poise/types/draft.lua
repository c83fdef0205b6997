---@meta

---@class poise.core
local core = {}

---Writes the next contents of a file beside it. Renaming `draft` to `target` then replaces it in one step.
---@param path string
---@param bytes string
---@return string? draft
---@return string target the file itself, with links followed; or why there is no draft
function core.draft_file(path, bytes) end

---Renames a file over any that is at `to`, which `os.rename` will not do on Windows.
---@param from string
---@param to string
---@return true?
---@return string? why
function core.replace_file(from, to) end
