#ifndef POISE_BIND_SOLVER_TYPES_H
#define POISE_BIND_SOLVER_TYPES_H

#include "bind/pose_types.h"

#include <poise/ik.h>

/* The arguments of every solver's solve(pose, x, y, z, weight). */
typedef struct bind_goal {
  poise_pose *pose;
  float target[3], weight;
} bind_goal;

bind_goal bind_check_goal(lua_State *L, const poise_skeleton *skeleton);

/* The miss, and the reason or nil. */
int bind_push_reach(lua_State *L, poise_reach reach);

/* Fields of the table at `index`, counted from the bottom of the stack. A vector that is absent is left as it
 * is. */
float bind_float_field(lua_State *L, int index, const char *key, float absent);
bool bind_vector_field(lua_State *L, int index, const char *key, float vector[3]);

/* How many entries of any kind the table under `key` has, which it pushes. If it is absent, an empty one. */
int bind_push_entries(lua_State *L, int index, const char *key);

#endif
