-- What a program shows on a display of its own.
local assert = require "luassert"
local shell = require "support.shell"
local support = require "support"

local screen = {}

local WIDTH, HEIGHT = 1280, 720

-- Copies the screen out now and then, until the program ends or nobody reads. $0 is its size.
local WATCH = [[
timeout 120 "$@" >&2 &
trap "kill $!; wait" EXIT
while sleep 0.2 && kill -0 $! && tail -c "$0" "$SCREEN"; do :; done
]]

-- Runs a list of words until `is_shown(pixels, width)`, and fails if the program ends first.
function screen.wait_for(words, is_shown)
  local log, size, quoted = support.folder() .. "/log", WIDTH * HEIGHT * 4, {}
  for i, word in ipairs(shell.with_display { "sh", "-c", WATCH, tostring(size), table.unpack(words) }) do
    quoted[i] = support.quote(word)
  end
  local pipe, shown = assert(io.popen(table.concat(quoted, " ") .. " 2>" .. support.quote(log))), false
  for frame in pipe:lines(size) do
    -- Every fourth pixel is enough, turned from BGRX to RGB.
    shown = is_shown(frame:gsub("(.)(.)(.)" .. ("."):rep(13), "%3%2%1"), WIDTH / 4)
    if shown then break end
  end
  pipe:close()
  assert.is_true(shown, "it was never shown: " .. support.read(log))
end

return screen
