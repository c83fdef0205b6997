local core = require "poise.core"

---The demo's scripts, which are installed within the package, and lie at the top of a checkout.
---@return string
local function demo_folder()
  local home = debug.getinfo(1, "S").source:match("^@(.*)cli[/\\]play%.lua$") or ""
  return core.real_path(home .. "demo") or core.real_path(home .. "../../scripts") or home .. "demo"
end

---@type poise.cli.Command
return {
  summary = "Watch and tune a scripts folder in a window.",

  declare = function(parser)
    parser:argument("dir", "A scripts folder; the demo's if none is given."):args "?"
    parser:mutex(
      parser:option("--scene", 'A script in scenes/; "demo" if there is one.'),
      parser:option("--character", "Show this character alone.")
    )
    parser:option("--clip", "What it plays.")
    parser:option("--hold", "A prop for it to hold."):argname "<prop>"
  end,

  run = function(args)
    if not args.dir then
      args.dir = demo_folder()
      print(("Playing the demo. To make it your own, copy %s"):format(args.dir))
    end
    local wish = { scene = args.scene, character = args.character, clip = args.clip, prop = args.hold }
    local session, message = require("poise.viewer.window.session").open(args.dir, wish)
    if not session then return nil, message end
    local window, why = require("poise.viewer.window").open(session)
    if not window then return nil, why end
    window:run()
    return true
  end,
}
