/* What a C host gives to a Lua state, and what it reads from one. */
#include "bind/mesh_types.h"
#include "bind/pose_types.h"

#include <poise/lua.h>

#define CONTEXT "poise.context"

void poise_lua_set_context(lua_State *L, const poise_context *context) {
  *(poise_context *)lua_newuserdata(L, sizeof *context) = *context;
  lua_setfield(L, LUA_REGISTRYINDEX, CONTEXT);
}

poise_context bind_context(lua_State *L) {
  (void)lua_getfield(L, LUA_REGISTRYINDEX, CONTEXT);
  const poise_context *given = lua_touserdata(L, -1);
  poise_context context = given ? *given : poise_default_context();
  lua_pop(L, 1);
  return context;
}

const poise_mesh *poise_lua_mesh(lua_State *L, int index) {
  return bind_test(L, index, &bind_mesh_type);
}

poise_pose *poise_lua_pose(lua_State *L, int index) {
  return bind_test(L, index, &bind_pose_type);
}

const poise_vertices *poise_lua_vertices(lua_State *L, int index) {
  return bind_test(L, index, &bind_vertices_type);
}
