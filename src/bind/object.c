/* Counted objects as Lua values. */
#include "bind/bind.h"

#include "base/object.h"

#include <string.h>

/* The registry's weak table from an object's address to its box. */
#define BOXES "poise.boxes"

static int collect(lua_State *L) {
  void **box = lua_touserdata(L, 1);
  void *object = *box;
  *box = NULL;
  if (object) bind_charge(L, -(double)poise_bytes_of(object));
  poise_release(object);
  return 0;
}

/* Upvalues: the methods and the fields. */
static int index_with_fields(lua_State *L) {
  lua_pushvalue(L, 2);
  if (lua_rawget(L, lua_upvalueindex(1)) != LUA_TNIL) return 1;
  lua_pushvalue(L, 2);
  if (lua_rawget(L, lua_upvalueindex(2)) == LUA_TNIL) return 1;
  lua_pushvalue(L, 1);
  lua_call(L, 1, 1);
  return 1;
}

static void push_functions(lua_State *L, const luaL_Reg *functions) {
  lua_newtable(L);
  if (functions) luaL_setfuncs(L, functions, 0);
}

void bind_define(lua_State *L, const bind_type *type) {
  luaL_newmetatable(L, type->name);
  lua_pushcfunction(L, collect);
  lua_setfield(L, -2, "__gc");
  /* Hidden, so that no script calls __gc on something else. It also tells Lua code the type. */
  lua_pushstring(L, type->name);
  lua_setfield(L, -2, "__metatable");

  push_functions(L, type->methods);
  (void)lua_getfield(L, -3, "methods");
  lua_pushvalue(L, -2);
  lua_setfield(L, -2, type->name);
  lua_pop(L, 1);
  if (type->fields) {
    push_functions(L, type->fields);
    lua_pushcclosure(L, index_with_fields, 2);
  }
  lua_setfield(L, -2, "__index");
  lua_pop(L, 1);
}

static void push_boxes(lua_State *L) {
  if (lua_getfield(L, LUA_REGISTRYINDEX, BOXES) != LUA_TNIL) return;
  lua_pop(L, 1);
  lua_newtable(L);
  lua_newtable(L);
  lua_pushliteral(L, "v");
  lua_setfield(L, -2, "__mode");
  lua_setmetatable(L, -2);
  lua_pushvalue(L, -1);
  lua_setfield(L, LUA_REGISTRYINDEX, BOXES);
}

static void remember_box(lua_State *L, const void *object) {
  push_boxes(L);
  lua_pushlightuserdata(L, (void *)object);
  lua_pushvalue(L, -3);
  lua_rawset(L, -3);
  lua_pop(L, 1);
}

void **bind_box(lua_State *L, const bind_type *type) {
  void **box = lua_newuserdata(L, sizeof *box);
  *box = NULL;
  luaL_setmetatable(L, type->name);
  return box;
}

int bind_filled(lua_State *L, const poise_error *error) {
  const void *object = *(void **)lua_touserdata(L, -1);
  if (!object) bind_raise(L, "%s", error->message);
  remember_box(L, object);
  bind_charge(L, (double)poise_bytes_of(object));
  /* The collector sees only the box, so tell it how much hangs from it. */
  int kilobytes = (int)(poise_bytes_of(object) >> 10);
  if (kilobytes > 0 && lua_gc(L, LUA_GCISRUNNING, 0) > 0) lua_gc(L, LUA_GCSTEP, kilobytes);
  return 1;
}

void bind_push(lua_State *L, const bind_type *type, const void *object) {
  push_boxes(L);
  lua_pushlightuserdata(L, (void *)object);
  bool known = lua_rawget(L, -2) != LUA_TNIL;
  lua_remove(L, -2);
  if (known || !object) return;
  lua_pop(L, 1);
  *bind_box(L, type) = (void *)object;
  poise_retain(object);
  remember_box(L, object);
}

void *bind_test(lua_State *L, int index, const bind_type *type) {
  void **box = luaL_testudata(L, index, type->name);
  return box ? *box : NULL;
}

void *bind_check(lua_State *L, int index, const bind_type *type) {
  void *object = bind_test(L, index, type);
  if (object) return object;
  index = lua_absindex(L, index);
  const char *got = luaL_getmetafield(L, index, "__metatable") ? lua_tostring(L, -1) : NULL;
  luaL_argerror(L, index,
                lua_pushfstring(L, "%s expected, got %s", type->name, got ? got : luaL_typename(L, index)));
  __builtin_unreachable();
}

void *bind_scratch(lua_State *L, size_t count, size_t size) {
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes)) bind_raise(L, "out of memory");
  return memset(lua_newuserdata(L, bytes), 0, bytes);
}
