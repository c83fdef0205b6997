-- A crowd with tea, each on a clip and a phase of its own. Those at the back are posed less often.

local COLUMNS, ROWS, SPACING = 16, 12, 1.3
local NEAR_ROWS, FAR_RATE = 6, 15

local CAST = { "strider", "shuffler", "bouncer" }
local CLIPS = { "walk", "run", "idle", "talk", "run" }

---Spreads whole numbers evenly from 0 to 1, in no visible order.
---@param number integer
---@return number
local function scatter(number)
  return number * 0.618034 % 1
end

---@param world poise.World
---@param stage poise.viewer.Stage
local function start(world, stage)
  local crowd = {}
  for row = 1, ROWS do
    for column = 1, COLUMNS do
      local number = #crowd + 1
      local character = world:spawn(CAST[number % #CAST + 1])
      local x = column - COLUMNS / 2 - row % 2 / 2
      character:place(x * SPACING, 0, (1 - row) * SPACING, scatter(number) * 80 - 40)
      character:play(CLIPS[number % #CLIPS + 1], { fade = 0, time = scatter(number) })
      character:hold("teacup", { fade = 0 })
      if row > NEAR_ROWS then character:set_update_rate(FAR_RATE) end
      crowd[number] = character
    end
  end

  stage:every(0.05, function(count)
    crowd[math.floor(scatter(count) * #crowd) + 1]:play(CLIPS[count % #CLIPS + 1], { fade = 0.4 })
  end)
  stage:say(
    ("%d characters; the back %d rows are posed %d times a second"):format(#crowd, ROWS - NEAR_ROWS, FAR_RATE)
  )
end

---@type poise.script.Scene
return {
  start = start,
  duration = 4,
  camera = { target = { 0, 0.6, -5 }, distance = 21, yaw = 0, pitch = 24, fov = 32 },
}
