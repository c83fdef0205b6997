local pictures = require "support.pictures"
local shell = require "support.shell"
local support = require "support"

local WIDTH = 800

local function run(words)
  local status, output, errors = shell.run(words)
  assert.equal(0, status, errors)
  return output
end

local function copy_game()
  local game = support.folder() .. "/game"
  run { "cp", "-RL", "examples/love", game }
  assert(os.rename(game .. "/main.lua", game .. "/game.lua"))
  support.write(game .. "/main.lua", support.read "tests/support/drive_love.lua")
  return game
end

-- The cape is the only red thing, and the cup's bands the only blue.
local function look(path)
  local pixels = support.read(path)
  local red, red_x = pictures.find(pixels, WIDTH, pictures.is_red)
  local blue, _, blue_y = pictures.find(pixels, WIDTH, function(r, g, b)
    return b > 1.5 * r and b > 1.2 * g
  end)
  return { cape = red, cape_x = red_x, cup = blue, cup_y = blue_y }
end

-- LÖVE embeds LuaJIT, so only that build of the module will do.
local describe_on_luajit = jit and describe or pending

describe_on_luajit("the LÖVE example", function()
  it("draws tea and a cape, shows a saved edit, and makes no call for each vertex", function()
    local game, out = copy_game(), support.folder()
    local setup = game .. "/scripts/characters/strider.lua"
    local raised = support.read(setup):gsub("offset = { 0, [%d.]+", "offset = { 0, 0.35", 1)
    local output = run(shell.with_display { "love", game, out, setup, raised })
    local start, edited, walking = look(out .. "/start"), look(out .. "/edited"), look(out .. "/walking")
    assert.is_true(start.cape > 10000 and start.cup > 50, start.cape .. " " .. start.cup)
    assert.is_true(edited.cup_y < start.cup_y - 20, "the cup did not rise")
    assert.is_true(walking.cape_x < start.cape_x - 15, "the cape did not fall behind")
    -- The hare alone has thousands of vertices.
    assert.is_true(tonumber(output:match "calls\t(%d+)") < 500, output)
  end)

  it("runs from a .love archive that holds poise's Lua files too", function()
    local game, out = copy_game(), support.folder()
    run { "cp", "-R", "lua/poise", game }
    run { "sh", "-c", 'cd "$0" && zip -qr ../game.love . && cd .. && rm -r game', game }
    run(shell.with_display { "env", "-u", "LUA_PATH", "love", game .. ".love", out })
    local start = look(out .. "/start")
    assert.is_true(start.cape > 10000 and start.cup > 50, start.cape .. " " .. start.cup)
  end)
end)
