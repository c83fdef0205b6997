---@param settings table
function love.conf(settings)
  settings.version = "11.4"
  settings.window.title = "poise in LÖVE"
  settings.window.depth = 24
  settings.gammacorrect = true -- poise's colours are linear
  settings.modules.audio, settings.modules.sound = false, false
end
