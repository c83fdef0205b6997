/* libFuzzer's side of every target: a Lua state with poise linked in. start.lua says what a target is. */
#include <lauxlib.h>
#include <lualib.h>
#include <poise/lua.h>
#include <stdlib.h>

static lua_State *L;

/* The compiler instruments only C. These show libFuzzer which lines of Lua an input reached. */
__attribute__((used, section("__libfuzzer_extra_counters"))) static uint8_t line_counts[1 << 14];

static void count_line(lua_State *thread, lua_Debug *place) {
  lua_getinfo(thread, "S", place);
  if (place->source[0] != '@') return;
  uint32_t hash = (uint32_t)place->currentline;
  for (const char *letter = place->short_src; *letter; letter++) hash = hash * 31 + (uint8_t)*letter;
  line_counts[hash % sizeof line_counts]++;
}

static int add_traceback(lua_State *thread) {
  luaL_traceback(thread, thread, luaL_tolstring(thread, 1, NULL), 1);
  return 1;
}

static void check(int status) {
  if (status == LUA_OK) return;
  fprintf(stderr, "%s\n", lua_tostring(L, -1));
  abort();
}

/* What stays on the stack between inputs. */
enum { TRACEBACK = 1, RUN };

int LLVMFuzzerInitialize(__attribute__((unused)) int *count, __attribute__((unused)) char ***arguments) {
  L = luaL_newstate();
  luaL_openlibs(L);
  luaL_requiref(L, "poise.core", luaopen_poise_core, false);
  lua_settop(L, 0);
  lua_pushcfunction(L, add_traceback);
  check(luaL_loadstring(L, "return require 'fuzz.start'"));
  check(lua_pcall(L, 0, 1, TRACEBACK));
  lua_sethook(L, count_line, LUA_MASKLINE, 0);
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  lua_pushvalue(L, RUN);
  lua_pushlstring(L, (const char *)bytes, size);
  check(lua_pcall(L, 1, 0, TRACEBACK));
  /* So that a leak or a bad finaliser is laid to the input that caused it. */
  lua_gc(L, LUA_GCCOLLECT);
  return 0;
}
