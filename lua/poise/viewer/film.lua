-- A scene, written to a file.
local schema = require "poise.schema"
local show = require "poise.viewer.show"
local viewer = require "poise.viewer"

local SHEET_COUNT, FILM_RATE = 8, 25

---@class poise.viewer.FilmOptions
---@field count? integer of pictures
---@field size? integer[]
---@field camera? poise.viewer.Camera changes to the scene's
---@field overlays? string[] besides the scene's
---@field zoom? number
---@field quality? number

---When each picture is taken. A loop is shown on its second lap, when trails and spills are under way.
---@param scene poise.viewer.Scene
---@param has_plot boolean?
---@param count integer
---@return fun(index: integer): number time
---@return number length
local function schedule(scene, has_plot, count)
  local one_shot = scene.clip and not scene.clip.loops
  local once, length = one_shot or has_plot, one_shot and scene.clip.length or scene.duration
  return function(index)
    if once then return length * (index - 1) / math.max(1, count - 1) end
    return length + length * (index - 1) / count
  end,
    length
end

---Writes a contact sheet to a ".png" path, or an animation to a ".webp" one.
---@param path string
---@param folder poise.viewer.Folder
---@param scene poise.viewer.Scene
---@param wishes poise.viewer.FilmOptions
---@return boolean? done
---@return string? message
return function(path, folder, scene, wishes)
  local playing, failure = show.new(folder, scene)
  if not playing then return nil, failure end
  for _, name in ipairs(wishes.overlays or {}) do
    playing.overlays[name] = true
  end

  local animated = path:lower():find "%.webp$"
  local _, length = schedule(scene, playing.stage.has_plot, 1)
  local count = wishes.count
    or animated and math.ceil(length * FILM_RATE - 1e-3)
    or scene.clip and SHEET_COUNT
    or 4
  local time_of = schedule(scene, playing.stage.has_plot, count)
  local options = {
    count = count,
    columns = scene.clip and 4 or 2,
    size = wishes.size or scene.clip and { 320, 400 } or { 720, 405 },
    rate = count / length,
    quality = wishes.quality,
    camera = schema.with(scene.camera, wishes.camera or {}),
  }

  ---@type poise.viewer.Draw
  local function draw(canvas, index)
    playing:seek(time_of(index))
    playing:draw(canvas)
    if count > 1 and not animated then canvas:caption(("%.2f s"):format(time_of(index) - time_of(1))) end
  end
  options.camera, failure = viewer.fit(options, function(canvas, index)
    playing:seek(time_of(index))
    canvas:world(folder.world)
  end)
  if not options.camera then return nil, failure end
  options.camera.fov = 2
    * math.deg(math.atan(math.tan(math.rad(options.camera.fov) / 2) / (wishes.zoom or 1)))
  playing:seek(time_of(count))
  failure = playing.stage.failure or folder.failure
  if failure then return nil, failure end
  return (animated and viewer.film or viewer.sheet)(path, options, draw)
end
