-- The same run with and without the tea hold, while a cape goes round behind.
-- Save a change here, or in any script that this uses, and the window shows it at once.
-- stylua: ignore
local CIRCUIT = {
  { -1, -1 }, { 0, -1 }, { 1, -1 }, { 2, -1 }, { 2, -2 }, { 2, -3 },
  { 1, -3 }, { 0, -3 }, { -1, -3 }, { -2, -3 }, { -2, -2 }, { -2, -1 },
}
local SECONDS_A_CELL = 0.4

---@param place integer any whole number
---@return integer[]
local function cell(place)
  return CIRCUIT[(place - 1) % #CIRCUIT + 1]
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

return {
  duration = #CIRCUIT * SECONDS_A_CELL,
  camera = { target = { 0, 0.6, -0.2 }, distance = 9.5, yaw = 0, pitch = 19, fov = 26 },

  start = function(world, stage)
    local steady = with_tea(world, "strider", "run")
    steady:place(0.1, 0, 1.2, 50)
    stage:label(steady, "With poise")

    local careless = with_tea(world, "strider", "run")
    careless:place(-1.5, 0, 1.2, 50)
    careless:set("tea.weight", 0)
    stage:label(careless, "The clip alone")

    with_tea(world, "shuffler", "walk"):place(1.6, 0, 1.2, 30)

    local cells = {}
    for i = 1, 7 do
      cells[i] = cell(-i)
    end
    local cape =
      assert(world:cape("royal", { at = cell(0), cells = cells, wearer = with_tea(world, "bouncer", "run") }))
    stage:steer(cape)
    stage:every(SECONDS_A_CELL, function(count)
      if not stage.taken_over then cape:move_to(cell(count)[1], cell(count)[2]) end
    end)
  end,
}
