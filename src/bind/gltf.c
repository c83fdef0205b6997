/* The parts of rewriting a glTF file that Lua's own library cannot do. */
#include "bind/bind.h"
#include "bind/modules.h"
#include "gltf/reader.h"

/* Holds the reader while its bytes are pushed. Scripts never see one. */
static const bind_type reader_type = {"poise.unpacking", NULL, NULL};

static void push_bytes(lua_State *L, gltf_bytes bytes) {
  lua_pushlstring(L, bytes.data ? (const char *)bytes.data : "", bytes.size);
}

/* Adds what each item's URI stands for to the table on top. A file that is missing is left out. */
static bool add_contents(lua_State *L, gltf_reader *reader, const gltf_list *list) {
  for (int i = 0; i < list->count; i++) {
    const char *uri = gltf_text(reader, list->items[i], "uri");
    gltf_bytes bytes = {0};
    if (uri && !gltf_read_optional_uri(reader, uri, &bytes)) return gltf_within(reader, list, i);
    if (!bytes.data) continue;
    push_bytes(L, bytes);
    lua_setfield(L, -2, uri);
  }
  return true;
}

static int unpack_gltf(lua_State *L) {
  const char *path = bind_text(L, 1, "path");
  poise_context context = bind_context(L);
  poise_error error;
  void **box = bind_box(L, &reader_type);
  gltf_reader *reader = *box = gltf_open(&context, path, NULL, &error);
  if (!reader) return bind_refuse(L, &error);

  push_bytes(L, reader->json);
  push_bytes(L, reader->binary_chunk);
  lua_newtable(L);
  bool added = add_contents(L, reader, &reader->buffers) && add_contents(L, reader, &reader->images);
  poise_release(reader);
  *box = NULL;
  return added ? 3 : bind_refuse(L, &error);
}

static int pack(lua_State *L) {
  static const char *const formats[] = {"float", "uint32", "uint16", NULL};
  enum { FLOAT, UINT32, UINT16 };
  int format = luaL_checkoption(L, 1, NULL, formats), count = bind_length(L, 2, "numbers");
  size_t size = format == UINT16 ? sizeof(uint16_t) : sizeof(uint32_t);
  void *bytes = bind_scratch(L, count, size);
  for (int i = 0; i < count; i++) {
    (void)lua_rawgeti(L, 2, i + 1);
    if (format == FLOAT) ((float *)bytes)[i] = bind_float(L, -1, "numbers");
    if (format == UINT32) ((uint32_t *)bytes)[i] = (uint32_t)bind_integer(L, -1, "numbers", 0, INT32_MAX);
    if (format == UINT16) ((uint16_t *)bytes)[i] = (uint16_t)bind_integer(L, -1, "numbers", 0, UINT16_MAX);
    lua_pop(L, 1);
  }
  lua_pushlstring(L, bytes, count * size);
  return 1;
}

void bind_open_gltf(lua_State *L) {
  static const luaL_Reg functions[] = {{"unpack_gltf", unpack_gltf}, {"pack", pack}, {0}};
  bind_define(L, &reader_type);
  luaL_setfuncs(L, functions, 0);
}
