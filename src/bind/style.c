/* Cape rules as numbers. lua/poise/cape/style.lua has checked them. */
#include "bind/cape_types.h"
#include "bind/curve_types.h"
#include "bind/modules.h"

/* Both leave the value on the stack. */
static void *object_field(lua_State *L, const char *key, const bind_type *type) {
  (void)lua_getfield(L, 1, key);
  return bind_check(L, -1, type);
}

static double number_field(lua_State *L, const char *key) {
  (void)lua_getfield(L, 1, key);
  return bind_number(L, -1, key);
}

static poise_cape_motion read_motion(lua_State *L) {
  poise_cape_motion motion;
  motion.move_time = number_field(L, "move_time");
  motion.stretch = (float)number_field(L, "stretch");
  motion.bounce = (float)number_field(L, "bounce");
  motion.frequency = (float)number_field(L, "frequency");
  motion.damping = (float)number_field(L, "damping");
  (void)lua_getfield(L, 1, "ease");
  bind_floats(L, -1, "ease", motion.ease, EASE_STEPS + 1);
  return motion;
}

static int create(lua_State *L) {
  static const char *const turns[TURNS] = {"straight", "left", "right"};
  luaL_checktype(L, 1, LUA_TTABLE);
  poise_style_def def = {.motion = read_motion(L)};
  for (int turn = 0; turn < TURNS; turn++) def.shapes[turn] = object_field(L, turns[turn], &bind_path_type);
  def.slope = object_field(L, "slope", &bind_memo_type);
  def.stack = object_field(L, "stack", &bind_memo_type);

  (void)lua_getfield(L, 1, "ribbons");
  def.variant_count = bind_length(L, -1, "ribbons");
  if (def.variant_count == 0) bind_raise(L, "ribbons: expected at least one");
  const poise_ribbon **variants = bind_scratch(L, (size_t)def.variant_count, sizeof(poise_ribbon *));
  for (int i = 0; i < def.variant_count; i++) {
    (void)lua_rawgeti(L, -2, i + 1);
    variants[i] = bind_check(L, -1, &bind_ribbon_type);
    lua_pop(L, 1);
  }
  def.variants = variants;

  poise_error error;
  void **box = bind_box(L, &bind_style_type);
  *box = poise_style_create(&def, &error);
  return bind_filled(L, &error);
}

const bind_type bind_style_type = {.name = "poise.style"};

void bind_open_style(lua_State *L) {
  bind_define(L, &bind_style_type);
  lua_pushcfunction(L, create);
  lua_setfield(L, -2, "style");
  lua_pushinteger(L, EASE_STEPS);
  lua_setfield(L, -2, "EASE_STEPS");
}
