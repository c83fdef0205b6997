-- Writes a target's seeds into its corpus, and returns the function that takes each input.
--
-- A target is a file in targets/ that returns { seeds = function(), run = function(bytes) }. `seeds` gives a
-- list of strings, the same every time. An error in `run` is a finding, as a crash or a leak is.
local target = require("fuzz.targets." .. os.getenv("FUZZ_TARGET"))

for i, seed in ipairs(target.seeds()) do
  local file = assert(io.open(("%s/seed-%03d"):format(os.getenv("FUZZ_CORPUS"), i), "wb"))
  file:write(seed)
  file:close()
end

return target.run
