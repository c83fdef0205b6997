-- The same run with and without the tea hold, and a cape that goes round and round.
-- Save a change here, or in any script that this uses, and the window shows it at once.

local CIRCUIT = { { 1, 1 }, { 2, 1 }, { 2, 0 }, { 2, -1 }, { 1, -1 }, { 0, -1 }, { 0, 0 }, { 0, 1 } }

---@param place integer any whole number
---@return integer x, integer z
local function cell(place)
  local found = CIRCUIT[(place - 1) % #CIRCUIT + 1]
  return found[1], found[2]
end

---@param world poise.World
---@param name string
---@param clip string
---@return poise.Character
local function with_tea(world, name, clip)
  local character = world:spawn(name)
  character:play(clip, { fade = 0 })
  character:hold("teacup", { fade = 0 })
  return character
end

---@param world poise.World
---@param stage poise.viewer.Stage
local function start(world, stage)
  local steady = with_tea(world, "strider", "run")
  steady:place(-1.2, 0, 1.3, 50)
  stage:label(steady, "With poise")

  local careless = with_tea(world, "strider", "run")
  careless:place(-2.3, 0, 1.3, 50)
  careless:set("tea.weight", 0)
  stage:label(careless, "The clip alone")

  with_tea(world, "shuffler", "walk"):place(1, 0, 0, 20)

  local cells, place = {}, 2
  for i = 1, 5 do
    cells[i] = { cell(place - i) }
  end
  local wearer = with_tea(world, "bouncer", "run")
  local cape = assert(world:cape("parade", { at = { cell(place) }, cells = cells, wearer = wearer }))
  wearer:play("run", { fade = 0, rate = 1.125 })
  stage:steer(cape)
  stage:every(0, function()
    if stage.taken_over or not stage:wants_move(cape) then return end
    place = place + 1
    cape:move_to(cell(place))
  end)
end

---@type poise.script.Scene
return {
  start = start,
  duration = 3.2,
  camera = { target = { -0.15, 0.8, 0.6 }, distance = 10.6, yaw = 0, pitch = 18, fov = 23 },
}
