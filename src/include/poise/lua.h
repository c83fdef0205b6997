/* For a host that owns a Lua state. */
#ifndef POISE_LUA_H
#define POISE_LUA_H

#include <poise/world.h>

struct lua_State;

/* The C half of the module, which `require "poise"` loads as "poise.core". */
POISE_API int luaopen_poise_core(struct lua_State *L);

/* From now on, what this state creates takes its memory and files from a copy of `context`. */
POISE_API void poise_lua_set_context(struct lua_State *L, const poise_context *context);

/* The world of the Lua world, character or prop at `index`, or NULL. It lives as long as that value does. */
POISE_API poise_world *poise_lua_world(struct lua_State *L, int index);

/* The id of the Lua character or prop at `index`, or 0. */
POISE_API poise_id poise_lua_id(struct lua_State *L, int index);

#endif
