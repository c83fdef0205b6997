-- From standing to a run and back, over hills, with tea in hand, while talking to a mole in the middle.

local SECONDS, TOP_PACE = 8, 3.4
local RADIUS = TOP_PACE / 2 * SECONDS / (2 * math.pi) -- one lap

---@param x number
---@param z number
---@return number
local function hills(x, z)
  return 0.22 * math.sin(1.1 * x) + 0.16 * math.sin(0.9 * z + 1)
end

---@param world poise.World
---@param stage poise.viewer.Stage
local function start(world, stage)
  local mole, hare = world:spawn("shuffler"), world:spawn("rambler")
  mole:place(0, hills(0, 0), 0)
  hare:play("move", { fade = 0 })
  hare:play("talk", { layer = "speech", fade = 0 })
  hare:hold("teacup", { fade = 0 })

  stage:every(0, function()
    -- The pace rises and falls as a cosine, and the distance is its integral.
    local turn = 2 * math.pi * stage.time / SECONDS
    local angle = turn - math.sin(turn)
    local x, z = RADIUS * math.sin(angle), RADIUS * math.cos(angle)
    hare:set("pace", TOP_PACE / 2 * (1 - math.cos(turn)))
    hare:place(x, hills(x, z), z, math.deg(angle) + 90)
    hare:look_at(mole:position("head"))
    mole:place(0, hills(0, 0), 0, math.deg(angle) - 30)
    mole:look_at(hare:position("head"))
  end)
end

---@type poise.script.Scene
return {
  start = start,
  duration = SECONDS,
  ground = hills,
  overlays = { "spill", "aims" },
  camera = { target = { 0, 0.75, 0 }, distance = 10, yaw = 80, pitch = 14, fov = 26 },
}
