/* The parts of poise.core. Each has a bind_open_NAME that adds to the table on top of the stack. */
#ifndef POISE_BIND_MODULES_H
#define POISE_BIND_MODULES_H

#include "bind/compat.h"

#define BIND_MODULES(X)                                                                                      \
  X(clip)                                                                                                    \
  X(draft)                                                                                                   \
  X(mask)                                                                                                    \
  X(material)                                                                                                \
  X(bezier)                                                                                                  \
  X(path)                                                                                                    \
  X(math)                                                                                                    \
  X(mesh)                                                                                                    \
  X(mesh_def)                                                                                                \
  X(model)                                                                                                   \
  X(nearest)                                                                                                 \
  X(pose)                                                                                                    \
  X(skeleton)                                                                                                \
  X(two_bone)                                                                                                \
  X(vertices)

#define BIND_DECLARE(name) void bind_open_##name(lua_State *L);
BIND_MODULES(BIND_DECLARE)

#endif
