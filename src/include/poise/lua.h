/* For a host that owns a Lua state. */
#ifndef POISE_LUA_H
#define POISE_LUA_H

#include <poise/mesh.h>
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

/* The object behind the Lua value at `index`, or NULL for a value of another type. Nothing is copied, and it
 * lives as long as that value does, unless it is retained. */
POISE_API const poise_mesh *poise_lua_mesh(struct lua_State *L, int index);
POISE_API poise_pose *poise_lua_pose(struct lua_State *L, int index);
POISE_API const poise_vertices *poise_lua_vertices(struct lua_State *L, int index);

#endif
