/* The part of saving a script that Lua's own library cannot do. */
#include "base/system.h"
#include "bind/bind.h"
#include "bind/modules.h"

static int draft_file(lua_State *L) {
  size_t size;
  const char *path = bind_text(L, 1, "path"), *bytes = luaL_checklstring(L, 2, &size);
  poise_draft draft;
  poise_error error;
  if (!poise_draft_file(path, bytes, size, &draft, &error)) return bind_refuse(L, &error);
  lua_pushstring(L, draft.path);
  lua_pushstring(L, draft.target);
  return 2;
}

static int replace_file(lua_State *L) {
  const char *from = bind_text(L, 1, "from"), *to = bind_text(L, 2, "to");
  poise_error error;
  if (!poise_replace_file(from, to, &error)) return bind_refuse(L, &error);
  lua_pushboolean(L, true);
  return 1;
}

void bind_open_draft(lua_State *L) {
  static const luaL_Reg functions[] = {{"draft_file", draft_file}, {"replace_file", replace_file}, {0}};
  luaL_setfuncs(L, functions, 0);
}
