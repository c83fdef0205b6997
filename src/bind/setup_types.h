/* Reading a compiled setup from Lua. Offsets are checked here, once, so that a frame need not. */
#ifndef POISE_BIND_SETUP_TYPES_H
#define POISE_BIND_SETUP_TYPES_H

#include "bind/pose_types.h"
#include "world/setup.h"

extern const bind_type bind_setup_type;

/* These raise on failure. The memory belongs to the setup. */
void *bind_setup_allocate(lua_State *L, poise_setup *setup, size_t count, size_t size);
void bind_setup_keep(lua_State *L, poise_setup *setup, const void *object);

/* Fills `item` from the table on top of the stack, which it leaves there. */
typedef void bind_item_reader(lua_State *L, poise_setup *setup, void *item);

/* Reads the list under `key` of the table on top of the stack. A missing list is empty. */
poise_list bind_setup_list(lua_State *L, poise_setup *setup, const char *key, size_t size,
                           bind_item_reader *read);

/* Fills `data` from the table on top of the stack, as its fields describe. */
void bind_setup_fields(lua_State *L, poise_setup *setup, const poise_step_field *fields, void *data);

bind_item_reader bind_read_step, bind_read_motion;

#endif
