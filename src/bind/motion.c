/* Reads one motion of a setup. */
#include "bind/setup_types.h"
#include "pose/clip.h"

#include <string.h>

/* The offset among the parameters of the value whose number is on top of the stack, which it pops. */
static int pop_parameter(lua_State *L, const poise_setup *setup, int width) {
  int last = FIRST_PARAMETER + setup->repertoire.parameter_count - width;
  int parameter = bind_integer(L, -1, "parameter", FIRST_PARAMETER, last) - FIRST_PARAMETER;
  lua_pop(L, 1);
  return parameter;
}

static float *floats_at(lua_State *L, poise_setup *setup, const char *key, int *count) {
  (void)lua_getfield(L, -1, key);
  *count = bind_length(L, -1, key);
  float *floats = bind_setup_allocate(L, setup, *count, sizeof *floats);
  bind_floats(L, -1, key, floats, *count);
  lua_pop(L, 1);
  return floats;
}

static void read_keyed(lua_State *L, poise_setup *setup, void *item) {
  poise_keyed_parameter *keyed = item;
  poise_keys *keys = &keyed->keys;
  int numbers;
  keys->times = floats_at(L, setup, "times", &keys->count);
  keys->values = floats_at(L, setup, "values", &numbers);
  keys->width = keys->count ? numbers / keys->count : 0;
  if (keys->width < 1 || keys->width > MOST_KEYED_WIDTH)
    bind_raise(L, "keyed: times and values do not match");
  (void)lua_getfield(L, -1, "first");
  keyed->first = pop_parameter(L, setup, keys->width);
}

/* The setup's parameters, with the motion's own from its table of offset to number. */
static float *read_parameters(lua_State *L, poise_setup *setup) {
  int count = setup->repertoire.parameter_count;
  float *parameters = bind_setup_allocate(L, setup, count, sizeof *parameters);
  memcpy(parameters, setup->reset + FIRST_PARAMETER, count * sizeof *parameters);
  (void)lua_getfield(L, -1, "parameters");
  luaL_checktype(L, -1, LUA_TTABLE);
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
    lua_pushvalue(L, -2);
    int parameter = pop_parameter(L, setup, 1);
    parameters[parameter] = bind_float(L, -1, "parameter");
  }
  lua_pop(L, 1);
  return parameters;
}

void bind_read_motion(lua_State *L, poise_setup *setup, void *item) {
  static const poise_step_field fields[] = {
      STEP_FIELD(poise_motion, name, FIELD_TEXT),
      STEP_FIELD(poise_motion, clip, FIELD_CLIP),
      STEP_FIELD(poise_motion, rate, FIELD_FLOATS, 1),
      STEP_FIELD(poise_motion, loop, FIELD_FLAG),
      {0},
  };
  poise_motion *motion = item;
  bind_setup_fields(L, setup, fields, motion);
  motion->duration = motion->clip->duration;

  float *parameters = read_parameters(L, setup);
  poise_list keyed = bind_setup_list(L, setup, "keyed", sizeof(poise_keyed_parameter), read_keyed);
  motion->parameters = parameters;
  motion->keyed = keyed.items;
  motion->keyed_count = keyed.count;
  for (int i = 0; i < keyed.count; i++)
    memset(parameters + motion->keyed[i].first, 0, motion->keyed[i].keys.width * sizeof *parameters);
}
