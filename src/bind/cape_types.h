#ifndef POISE_BIND_CAPE_TYPES_H
#define POISE_BIND_CAPE_TYPES_H

#include "bind/bind.h"
#include "cape/field.h"

extern const bind_type bind_ribbon_type, bind_memo_type, bind_style_type, bind_field_type;

/* Runs the Lua function behind each memo on `L`. No error escapes from it into the core. */
poise_oracle bind_oracle(lua_State *L);

/* An x or z that is near enough to have ground. */
double bind_coordinate(lua_State *L, int index, const char *what);

#endif
