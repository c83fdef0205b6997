/* A game loop with its own Lua state, memory and files. usage: game LEVEL.lua SCRIPTS */
#include "platform.h"
#include "renderer.h"

#include <lauxlib.h>
#include <lualib.h>
#include <poise/lua.h>
#include <stdio.h>

enum { FRAMES = 60, MAX_BONES = 256 };

/* What the level returns, as places on the stack. */
enum { WORLD = 3, HERO, CUP, CAPE };

/* Pushes `object:method()`, or with an argument above 0, `object:method(argument)`. */
static void ask(lua_State *L, int object, const char *method, int argument) {
  lua_getfield(L, object, method);
  lua_pushvalue(L, object);
  if (argument > 0) lua_pushinteger(L, argument);
  lua_call(L, argument > 0 ? 2 : 1, 1);
}

/* A character or a prop. A reload can replace its meshes and its pose, so both are asked for each time. */
static picture draw_model(lua_State *L, int object, const float model[16]) {
  picture drawn = {0};
  ask(L, object, "pose", 0);
  poise_pose *pose = poise_lua_pose(L, -1);
  ask(L, object, "meshes", 0);
  for (int i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i++, lua_pop(L, 1)) {
    const poise_mesh *mesh = poise_lua_mesh(L, -1);
    const poise_mesh_def *buffers = poise_mesh_describe(mesh);
    if (buffers->bone_count > MAX_BONES) luaL_error(L, "the renderer takes %d bones", MAX_BONES);
    float bones[MAX_BONES * 16];
    poise_mesh_matrices(mesh, pose, bones);
    render_skinned(&drawn, buffers, bones, model);
  }
  lua_pop(L, 3);
  return drawn;
}

static picture draw_cape(lua_State *L, int cape) {
  picture drawn = {0};
  ask(L, cape, "count", 0);
  for (int segment = 1; segment <= lua_tointeger(L, -1); segment++, lua_pop(L, 1)) {
    ask(L, cape, "vertices", segment);
    render_plain(&drawn, poise_vertices_describe(poise_lua_vertices(L, -1)));
  }
  lua_pop(L, 1);
  return drawn;
}

static void update(lua_State *L, double seconds) {
  lua_getfield(L, WORLD, "update");
  lua_pushvalue(L, WORLD);
  lua_pushnumber(L, seconds);
  lua_call(L, 2, 0);
}

/* Its arguments are the platform and the level's path. It is called in protected mode, so it may raise. */
static int play(lua_State *L) {
  platform *host = lua_touserdata(L, 1);
  poise_context context = platform_context(host);
  luaL_openlibs(L);
  poise_lua_set_context(L, &context);
  luaL_requiref(L, "poise.core", luaopen_poise_core, false);
  lua_pop(L, 1);

  if (luaL_loadfile(L, lua_tostring(L, 2)) != LUA_OK) return lua_error(L);
  lua_pushstring(L, "data");
  lua_call(L, 1, 4);
  const poise_world *world = poise_lua_world(L, WORLD);
  poise_id hero = poise_lua_id(L, HERO), cup = poise_lua_id(L, CUP);

  picture hero_drawn = {0}, cup_drawn = {0}, cape_drawn = {0};
  long allocations_once_started = 0;
  for (int frame = 0; frame < FRAMES; frame++) {
    update(L, 1.0 / 30);
    float model[16];
    if (poise_character_matrix(world, hero, model)) hero_drawn = draw_model(L, HERO, model);
    if (poise_prop_visible(world, cup) && poise_prop_matrix(world, cup, model))
      cup_drawn = draw_model(L, CUP, model);
    cape_drawn = draw_cape(L, CAPE);
    if (frame == 0) allocations_once_started = host->allocations;
  }

  print_picture("hero", &hero_drawn);
  print_picture("cup", &cup_drawn);
  print_picture("cape", &cape_drawn);
  printf("starting %ld\nplaying %ld\n", allocations_once_started,
         host->allocations - allocations_once_started);
  return 0;
}

int main(int count, char **words) {
  if (count != 3) {
    fprintf(stderr, "usage: game LEVEL.lua SCRIPTS\n");
    return 2;
  }
  platform host = {.archive = words[2]};
  lua_State *L = luaL_newstate();
  if (!L) return 1;
  lua_pushcfunction(L, play);
  lua_pushlightuserdata(L, &host);
  lua_pushstring(L, words[1]);
  bool played = lua_pcall(L, 2, 0, 0) == LUA_OK;
  if (!played) fprintf(stderr, "%s\n", lua_tostring(L, -1));
  lua_close(L);
  printf("leaked %ld\n", host.live);
  return played ? 0 : 1;
}
