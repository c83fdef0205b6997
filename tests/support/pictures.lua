-- For the specs that draw.

local pictures = {}

pictures.built = pcall(require, "poise_viewer")

-- Like `describe`, but skipped in a build without the viewer. CI must have it, unless it asked not to.
function pictures.describe(name, block)
  local busted = require "busted"
  if pictures.built then return busted.describe(name, block) end
  if os.getenv("NO_VIEWER") or not os.getenv("CI") then
    return busted.pending(name .. " (skipped: no viewer)")
  end
  busted.it(name, function()
    error("CI needs the viewer")
  end)
end

-- Calls `test` with each pixel's red, green and blue, and returns how many pass, and their mean x and y.
function pictures.find(pixels, width, test)
  local count, x, y = 0, 0, 0
  for i = 0, #pixels / 3 - 1 do
    if test(pixels:byte(3 * i + 1, 3 * i + 3)) then
      count, x, y = count + 1, x + i % width, y + math.floor(i / width)
    end
  end
  return count, x / count, y / count
end

function pictures.is_red(r, g, b)
  return r > 2 * g and r > 2 * b
end

function pictures.is_blue(r, g, b)
  return b > 2 * r and b > 1.5 * g
end

function pictures.png_size(file)
  assert(file:sub(1, 4) == "\137PNG", "not a PNG")
  return file:byte(19) * 256 + file:byte(20), file:byte(23) * 256 + file:byte(24)
end

return pictures
