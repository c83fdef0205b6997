// Dear ImGui's types from Lua's arguments.
#ifndef POISE_VIEWER_UI_H
#define POISE_VIEWER_UI_H

#include "viewer.h"

#include <imgui.h>

inline ImVec2 viewer_point(lua_State *L, int index) {
  return {viewer_float(L, index), viewer_float(L, index + 1)};
}

inline ImColor viewer_color(lua_State *L, int index) {
  float rgba[4] = {1, 1, 1, 1};
  viewer_floats(L, index, rgba, 4);
  return {rgba[0], rgba[1], rgba[2], rgba[3]};
}

#endif
