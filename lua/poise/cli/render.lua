local overlays = require "poise.viewer.overlays"

---Makes an argparse converter for a number within bounds.
---@param name string
---@param low number
---@param high number
---@param whole? boolean
---@return fun(text: string): number?, string?
local function within(name, low, high, whole)
  return function(text)
    local number = tonumber(text)
    if number and number >= low and number <= high and not (whole and number % 1 ~= 0) then
      return whole and math.floor(number) or number
    end
    return nil,
      ("%s: expected a %snumber from %g to %g, got '%s'"):format(
        name,
        whole and "whole " or "",
        low,
        high,
        text
      )
  end
end

---@param text string
---@return integer[]? size
---@return string? message
local function read_size(text)
  local width, height = text:match "^(%d%d?%d?%d?)x(%d%d?%d?%d?)$"
  if width and tonumber(width) * tonumber(height) > 0 then return { tonumber(width), tonumber(height) } end
  return nil, ("--size: expected pixels, such as 640x360, got '%s'"):format(text)
end

---@param path string
---@return string? path
---@return string? message
local function read_out(path)
  if path:lower():find "%.png$" or path:lower():find "%.webp$" then return path end
  return nil, ("--out: expected a .png or a .webp file, got '%s'"):format(path)
end

---@type poise.cli.Command
return {
  summary = "Draw a character or a scene to a file, with no display.",

  declare = function(parser)
    parser:argument("dir", "A scripts folder.")
    parser
      :option("--out", "A .png for a contact sheet, or a .webp for an animation.")
      :count(1)
      :convert(read_out)
    parser:option("--character", "Draw this character alone.")
    parser:option("--clip", "What it plays; its idle if left out.")
    parser:option("--hold", "A prop for it to hold."):argname "<prop>"
    parser:option("--scene", "Draw this script in scenes/ instead.")
    parser
      :option(
        "--overlay",
        "Draw this too, any number of times: " .. table.concat(overlays.names, ", ") .. "."
      )
      :choices(overlays.names)
      :argname("<name>")
      :count "*"
    parser:option("--frames", "How many pictures."):convert(within("--frames", 1, 10000, true))
    parser:option("--size", "Of each picture, such as 640x360."):convert(read_size)
    parser
      :option("--yaw", "The camera's degrees round the subject; 0 is its front.")
      :convert(within("--yaw", -360, 360))
    parser:option("--pitch", "The camera's degrees above it."):convert(within("--pitch", -89, 89))
    parser:option("--zoom", "How many times larger to draw it."):convert(within("--zoom", 0.1, 50))
    parser:option("--quality", "Of a .webp, from 0 to 100."):convert(within("--quality", 0, 100))
  end,

  run = function(args)
    if not args.scene == not args.character or args.scene and (args.clip or args.hold) then
      return nil, "give either --character (with any --clip and --hold) or --scene"
    end
    local folder, message = require("poise.viewer.folder").open(args.dir)
    if not folder then return nil, message end
    local scene
    if args.scene then
      scene, message = folder:scene(args.scene)
    else
      local choice = { character = args.character, clip = args.clip, prop = args.hold }
      scene, message = require "poise.viewer.solo"(folder, choice)
    end
    if not scene then return nil, message end
    return require "poise.viewer.film"(args.out, folder, scene, {
      count = args.frames,
      size = args.size,
      camera = { yaw = args.yaw, pitch = args.pitch },
      overlays = args.overlay,
      zoom = args.zoom,
      quality = args.quality,
    })
  end,
}
