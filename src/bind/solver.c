/* What the bindings of the solvers share. */
#include "bind/solver_types.h"

bind_goal bind_check_goal(lua_State *L, const poise_skeleton *skeleton) {
  bind_goal goal = {.pose = bind_check_pose(L, 2, skeleton)};
  bind_xyz(L, 3, goal.target);
  goal.weight = bind_float_or(L, 6, "weight", 1);
  return goal;
}

int bind_push_reach(lua_State *L, poise_reach reach) {
  static const char *const reasons[] = {NULL, "out of reach", "too near", "limit", "out of iterations"};
  lua_pushnumber(L, reach.miss);
  lua_pushstring(L, reasons[reach.reason]);
  return 2;
}

float bind_float_field(lua_State *L, int index, const char *key, float absent) {
  (void)lua_getfield(L, index, key);
  float number = bind_float_or(L, -1, key, absent);
  lua_pop(L, 1);
  return number;
}

bool bind_vector_field(lua_State *L, int index, const char *key, float vector[3]) {
  bool given = lua_getfield(L, index, key) != LUA_TNIL;
  if (given) bind_floats(L, -1, key, vector, 3);
  lua_pop(L, 1);
  return given;
}

int bind_push_entries(lua_State *L, int index, const char *key) {
  if (lua_getfield(L, index, key) == LUA_TNIL) lua_newtable(L);
  if (!lua_istable(L, -1)) bind_expected(L, -1, key, "a table");
  int count = 0;
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) count++;
  return count;
}
