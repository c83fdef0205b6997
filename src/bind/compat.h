/* Lua 5.4's C API, as far as the bindings use it, on LuaJIT too. */
#ifndef POISE_BIND_COMPAT_H
#define POISE_BIND_COMPAT_H

#include <lauxlib.h>
#include <lua.h>

#if LUA_VERSION_NUM == 501

#define lua_rawlen lua_objlen
#define lua_getuservalue lua_getfenv
#define lua_setuservalue lua_setfenv

static inline int lua_absindex(lua_State *L, int index) {
  return index > 0 || index <= LUA_REGISTRYINDEX ? index : lua_gettop(L) + index + 1;
}

/* These return the type of what they push. */
#define lua_getfield(L, index, key) (lua_getfield(L, index, key), lua_type(L, -1))
#define lua_rawget(L, index) (lua_rawget(L, index), lua_type(L, -1))
#define lua_rawgeti(L, index, n) (lua_rawgeti(L, index, (int)(n)), lua_type(L, -1))

#endif

#endif
