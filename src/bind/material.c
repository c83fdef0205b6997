/* Materials as plain tables, and textures as handles. */
#include "bind/mesh_types.h"
#include "bind/modules.h"

#include <string.h>

/* The registry's weak table from a mesh to its material, so that drawing makes no garbage. */
#define MATERIALS "poise.materials"

static const char *const alpha_names[] = {
    [POISE_ALPHA_OPAQUE] = "opaque", [POISE_ALPHA_MASK] = "mask", [POISE_ALPHA_BLEND] = "blend"};

static const bind_type texture_type;

static int bytes(lua_State *L) {
  size_t size;
  const char *data = poise_texture_bytes(bind_check(L, 1, &texture_type), &size);
  lua_pushlstring(L, data, size);
  return 1;
}

static int type(lua_State *L) {
  lua_pushstring(L, poise_texture_type(bind_check(L, 1, &texture_type)));
  return 1;
}

static const bind_type texture_type = {
    "poise.texture",
    (const luaL_Reg[]){{"bytes", bytes}, {0}},
    (const luaL_Reg[]){{"type", type}, {0}},
};

static void push_table(lua_State *L, const poise_material *material) {
  lua_newtable(L);
  lua_pushstring(L, material->name);
  lua_setfield(L, -2, "name");
  bind_push_list(L, material->color, 4);
  lua_setfield(L, -2, "color");
  bind_push(L, &texture_type, material->texture);
  lua_setfield(L, -2, "texture");
  lua_pushstring(L, alpha_names[material->alpha]);
  lua_setfield(L, -2, "alpha");
  lua_pushnumber(L, material->alpha_cutoff);
  lua_setfield(L, -2, "alpha_cutoff");
  lua_pushboolean(L, material->double_sided);
  lua_setfield(L, -2, "double_sided");
}

int bind_push_material(lua_State *L, const poise_material *material) {
  (void)lua_getfield(L, LUA_REGISTRYINDEX, MATERIALS);
  lua_pushvalue(L, 1);
  if (lua_rawget(L, -2) != LUA_TNIL) return 1;
  push_table(L, material);
  lua_pushvalue(L, 1);
  lua_pushvalue(L, -2);
  lua_rawset(L, -5);
  return 1;
}

static poise_alpha read_alpha(lua_State *L) {
  const char *name = bind_text(L, -1, "material.alpha");
  for (poise_alpha alpha = POISE_ALPHA_OPAQUE; alpha <= POISE_ALPHA_BLEND; alpha++) {
    if (strcmp(name, alpha_names[alpha]) == 0) return alpha;
  }
  bind_expected(L, -1, "material.alpha", "\"opaque\", \"mask\" or \"blend\"");
}

void bind_read_material(lua_State *L, int index, poise_material *material) {
  static const char *const keys[] = {"name",         "color",        "texture", "alpha",
                                     "alpha_cutoff", "double_sided", NULL};
  index = lua_absindex(L, index);
  bind_only_keys(L, index, "material", keys);
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  if (lua_getfield(L, index, "name") != LUA_TNIL) material->name = bind_text(L, -1, "material.name");
  if (lua_getfield(L, index, "color") != LUA_TNIL) {
    bind_floats(L, -1, "material.color", material->color, bind_length(L, -1, "material.color") == 3 ? 3 : 4);
  }
  if (lua_getfield(L, index, "texture") != LUA_TNIL) {
    material->texture = bind_test(L, -1, &texture_type);
    if (!material->texture) bind_expected(L, -1, "material.texture", "another material's texture");
  }
  if (lua_getfield(L, index, "alpha") != LUA_TNIL) material->alpha = read_alpha(L);
  (void)lua_getfield(L, index, "alpha_cutoff");
  material->alpha_cutoff = bind_float_or(L, -1, "material.alpha_cutoff", material->alpha_cutoff);
  material->double_sided = bind_flag_field(L, index, "double_sided");
}

void bind_open_material(lua_State *L) {
  bind_define(L, &texture_type);
  lua_newtable(L);
  lua_newtable(L);
  lua_pushliteral(L, "k");
  lua_setfield(L, -2, "__mode");
  lua_setmetatable(L, -2);
  lua_setfield(L, LUA_REGISTRYINDEX, MATERIALS);
}
