/* For a host that owns a Lua state. */
#ifndef POISE_LUA_H
#define POISE_LUA_H

#include <poise/context.h>

struct lua_State;

/* The C half of the module, which `require "poise"` loads as "poise.core". */
POISE_API int luaopen_poise_core(struct lua_State *L);

/* From now on, what this state creates takes its memory and files from a copy of `context`. */
POISE_API void poise_lua_set_context(struct lua_State *L, const poise_context *context);

#endif
