#include "bind/modules.h"

#include <poise/lua.h>

int luaopen_poise_core(lua_State *L) {
  lua_newtable(L);
  lua_newtable(L);
  lua_setfield(L, -2, "methods");
#define BIND_OPEN(name) bind_open_##name(L);
  BIND_MODULES(BIND_OPEN)
  return 1;
}
