/* The parts of poise.core. Each has a bind_open_NAME that adds to the table on top of the stack. */
#ifndef POISE_BIND_MODULES_H
#define POISE_BIND_MODULES_H

#include "bind/compat.h"

#define BIND_MODULES(X)                                                                                      \
  X(draft)                                                                                                   \
  X(clip)                                                                                                    \
  X(mask)                                                                                                    \
  X(math)                                                                                                    \
  X(nearest)                                                                                                 \
  X(pose)                                                                                                    \
  X(skeleton)                                                                                                \
  X(two_bone)

#define BIND_DECLARE(name) void bind_open_##name(lua_State *L);
BIND_MODULES(BIND_DECLARE)

#endif
