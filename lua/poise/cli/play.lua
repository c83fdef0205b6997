---@type poise.cli.Command
return {
  summary = "Watch and tune a scripts folder in a window.",

  declare = function(parser)
    parser:argument("dir", "A scripts folder.", ".")
    parser:mutex(
      parser:option("--scene", 'A script in scenes/; "demo" if there is one.'),
      parser:option("--character", "Show this character alone.")
    )
    parser:option("--clip", "What it plays.")
    parser:option("--hold", "A prop for it to hold."):argname "<prop>"
  end,

  run = function(args)
    local wish = { scene = args.scene, character = args.character, clip = args.clip, prop = args.hold }
    local session, message = require("poise.viewer.window.session").open(args.dir, wish)
    if not session then return nil, message end
    local window, why = require("poise.viewer.window").open(session)
    if not window then return nil, why end
    window:run()
    return true
  end,
}
