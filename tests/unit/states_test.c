/* poise in Lua states that a host owns. */
#include "support/unit.h"

#include <lauxlib.h>
#include <lualib.h>
#include <poise/lua.h>
#include <stdlib.h>

typedef struct host {
  lua_State *L;
  test_ledger ledger; /* of poise's memory */
} host;

static void *allocate_for_lua(void *user, void *memory, size_t old_size, size_t size) {
  (void)user, (void)old_size;
  if (size > 0) return realloc(memory, size);
  free(memory);
  return NULL;
}

/* Leaves the one result on the stack. */
static void run(const host *self, const char *code) {
  lua_settop(self->L, 0);
  if (luaL_loadstring(self->L, code) != 0 || lua_pcall(self->L, 0, 1, 0) != 0)
    fail_msg("%s", lua_tostring(self->L, -1));
}

static void open_host(host *self) {
  *self = (host){0};
  lua_State *L = self->L = lua_newstate(allocate_for_lua, self);
  assert_non_null(L);
  luaL_openlibs(L);
  poise_context context = ledger_context(&self->ledger);
  poise_lua_set_context(L, &context);
  lua_register(L, "open_core", luaopen_poise_core);
  run(self,
      "package.preload['poise.core'] = open_core\n"
      "local scripts = dofile 'tests/support/doll_scripts.lua'\n"
      "local files = { ['s/doll.lua'] = scripts.MODEL, ['s/characters/doll.lua'] = scripts.setup() }\n"
      "local folders = { s = { 'doll.lua', 'characters' }, ['s/characters'] = { 'doll.lua' } }\n"
      "world = assert(require('poise').world('s', { threads = 2,\n"
      "  read = function(path) return files[path] end, list = function(path) return folders[path] end }))\n"
      "doll = world:spawn('doll') cup = doll:hold('teacup') doll:play('bounce')");
}

static void close_host(host *self) {
  lua_close(self->L);
  assert_true(self->ledger.made > 0);
  assert_int_equal(self->ledger.live, 0);
}

static void step(const host *self, float cup[16]) {
  run(self, "world:update(1 / 60) return cup");
  assert_true(poise_prop_matrix(poise_lua_world(self->L, -1), poise_lua_id(self->L, -1), cup));
}

TEST(two_states_in_one_process_each_play_as_one_does_alone) {
  enum { FRAMES = 20 };
  host alone, first, second;
  float expected[FRAMES][16], cup[16];
  open_host(&alone);
  for (int frame = 0; frame < FRAMES; frame++) step(&alone, expected[frame]);
  close_host(&alone);
  assert_memory_not_equal(expected[0], expected[FRAMES - 1], sizeof cup);

  open_host(&first);
  open_host(&second);
  for (int frame = 0; frame < FRAMES; frame++) {
    long made = second.ledger.made;
    if (frame < FRAMES / 2)
      run(&first, "world:spawn('doll'):hold('teacup') doll:play('idle') world:update(0.1)");
    if (frame == FRAMES / 2) close_host(&first);
    assert_int_equal(second.ledger.made, made);
    step(&second, cup);
    assert_memory_equal(cup, expected[frame], sizeof cup);
  }
  close_host(&second);
}

static void host_hook(lua_State *L, lua_Debug *event) {
  (void)L, (void)event;
}

TEST(the_hosts_allocator_and_hook_are_back_however_a_guarded_call_ends) {
  static const char *const endings[] = {
      "assert(guard(1e6, 1e6, string.rep, 'x', 1000))",
      "assert(not guard(1e6, 1e6, error, 'spilt'))",
      "assert(not guard(1e4, 1e6, function() while true do end end))",
      "assert(not guard(1e6, 1e4, string.rep, 'x', 1e6))",
      "assert(guard(1e6, 1e6, guard, 1e4, 1e4, string.rep, 'x', 1e5))",
      "assert(not coroutine.wrap(guard)(1e6, 1e6, coroutine.yield))",
  };
  host self;
  open_host(&self);
  run(&self, "guard = require('poise.core').guard if jit then jit.off() end");
  lua_sethook(self.L, host_hook, LUA_MASKCOUNT, 12345);
  for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
    run(&self, endings[i]);
    void *user;
    assert_true(lua_getallocf(self.L, &user) == allocate_for_lua && user == &self);
    assert_true(lua_gethook(self.L) == host_hook && lua_gethookcount(self.L) == 12345);
  }
  close_host(&self);
}

TEST(a_value_of_another_type_gives_a_host_nothing) {
  static const char *const others[] = {"return nil", "return 'pose'", "return {}", "return io.stdout",
                                       "return doll:pose().skeleton"};
  host self;
  open_host(&self);
  for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
    run(&self, others[i]);
    assert_false(poise_lua_world(self.L, -1) || poise_lua_id(self.L, -1) || poise_lua_mesh(self.L, -1) ||
                 poise_lua_pose(self.L, -1) || poise_lua_vertices(self.L, -1));
    assert_int_equal(lua_gettop(self.L), 1);
  }
  close_host(&self);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(two_states_in_one_process_each_play_as_one_does_alone),
      cmocka_unit_test(the_hosts_allocator_and_hook_are_back_however_a_guarded_call_ends),
      cmocka_unit_test(a_value_of_another_type_gives_a_host_nothing),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
