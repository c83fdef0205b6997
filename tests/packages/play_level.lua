-- Plays the C host's level through the Lua API alone, and prints what the host prints. Arguments: the host's.
local level, scripts = ...
local world, hero, cup, cape = assert(loadfile(level))(scripts)

local tilt = 0
for _ = 1, 60 do
  world:update(1 / 30)
  tilt = math.max(tilt, (hero:measure()))
end
print("tilt", tilt)

local function print_picture(name, parts, matrix)
  local sum, corners = { 0, 0, 0 }, 0
  for _, vertices in ipairs(parts) do
    for _, vertex in ipairs(vertices:indices()) do
      local x, y, z = vertices:position(vertex)
      for i = 1, 3 do
        sum[i] = sum[i] + matrix[i] * x + matrix[4 + i] * y + matrix[8 + i] * z + matrix[12 + i]
      end
      corners = corners + 1
    end
  end
  print(name, corners, sum[1] / corners, sum[2] / corners, sum[3] / corners)
end

local function print_model(name, object)
  local parts = {}
  for i, mesh in ipairs(object:meshes()) do
    parts[i] = mesh:deform(object:pose())
  end
  print_picture(name, parts, { object:matrix() })
end

print_model("hero", hero)
print_model("cup", cup)
print_picture(
  "cape",
  { cape:vertices(1), cape:vertices(2) },
  { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 }
)
