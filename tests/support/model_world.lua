-- A world with one setup, "subject", which gives nothing but the absolute path of its model.
local poise = require "poise"

return function(model, threads)
  local files = { ["memory/characters/subject.lua"] = ("return { model = %q }"):format(model) }
  local folders = { memory = { "characters" }, ["memory/characters"] = { "subject.lua" } }
  return assert(poise.world("memory", {
    threads = threads,
    list = function(folder)
      return folders[folder]
    end,
    read = function(path)
      if path:sub(1, 1) ~= "/" then return files[path] end
      local file = assert(io.open(path, "rb"))
      local bytes = file:read("*a")
      file:close()
      return bytes
    end,
  }))
end
