/* Runs a scripter's function on a budget. For the length of the call the state's hook and allocator are ours.
 */
#include "bind/bind.h"
#include "bind/modules.h"

#include <math.h>

enum { INSTRUCTIONS_A_TICK = 1000 };

typedef struct guard {
  lua_Alloc allocate; /* the one that it stands in for */
  void *user;
  double instructions, bytes; /* left */
  double budget;              /* of bytes */
  size_t refused;             /* the request that did not fit, until a collection lets it through */
  const char *verdict;
} guard;

/* The collector also frees what the host left lying about, and that must not raise the budget. */
static void spend(guard *limits, double bytes) {
  limits->bytes = fmin(limits->bytes - bytes, limits->budget);
}

static void *allocate_within(void *user, void *memory, size_t old_size, size_t size) {
  guard *limits = user;
  double growth = (double)size - (memory ? (double)old_size : 0);
  if (growth > 0 && growth > limits->bytes) {
    limits->refused = size;
    return NULL;
  }
  void *moved = limits->allocate(limits->user, memory, old_size, size);
  if (moved || size == 0) spend(limits, growth);
  if (size == limits->refused) limits->refused = 0;
  return moved;
}

static guard *guard_of(lua_State *L) {
  void *user;
  return lua_getallocf(L, &user) == allocate_within ? user : NULL;
}

void bind_charge(lua_State *L, double bytes) {
  guard *limits = guard_of(L);
  if (!limits) return;
  spend(limits, bytes);
  if (bytes > 0 && limits->bytes < 0) lua_gc(L, LUA_GCCOLLECT, 0);
  if (bytes > 0 && limits->bytes < 0) bind_raise(L, "not enough memory");
}

static const char *judge(guard *limits) {
  if (!limits->verdict && (limits->refused || limits->bytes < 0))
    limits->verdict = "it took more than its budget of memory";
  if (!limits->verdict && limits->instructions < 0)
    limits->verdict = "it ran past its budget of instructions (an endless loop?)";
  return limits->verdict;
}

static void tick(lua_State *L, lua_Debug *event) {
  guard *limits = guard_of(L);
  if (!limits) return;
  limits->instructions -= INSTRUCTIONS_A_TICK;
  if (!judge(limits)) return;
  /* From now on every instruction fails, so a pcall in the script gets nowhere. */
  lua_sethook(L, tick, LUA_MASKCOUNT, 1);
  limits->bytes = 1 << 16;
  lua_getinfo(L, "Sl", event);
  lua_pushfstring(L, "%s:%d: %s", event->short_src, event->currentline, limits->verdict);
  lua_error(L);
}

/* core.guard(instructions, bytes, function, ...): as pcall. */
static int call_guarded(lua_State *L) {
  guard limits = {.instructions = luaL_checknumber(L, 1), .bytes = luaL_checknumber(L, 2)};
  limits.budget = limits.bytes;
  luaL_checkany(L, 3);
  lua_Hook hook = lua_gethook(L);
  int mask = lua_gethookmask(L), count = lua_gethookcount(L);
  limits.allocate = lua_getallocf(L, &limits.user);

  lua_setallocf(L, allocate_within, &limits);
  lua_sethook(L, tick, LUA_MASKCOUNT, INSTRUCTIONS_A_TICK);
  int status = lua_pcall(L, lua_gettop(L) - 3, LUA_MULTRET, 0);
  lua_sethook(L, hook, mask, count);
  lua_setallocf(L, limits.allocate, limits.user);

  bool told = limits.verdict && status == LUA_ERRRUN;
  if (judge(&limits) && !told) {
    lua_settop(L, 2);
    lua_pushstring(L, limits.verdict);
  }
  luaL_checkstack(L, 1, "too many results");
  lua_pushboolean(L, status == 0 && !limits.verdict);
  lua_replace(L, 2);
  return lua_gettop(L) - 1;
}

void bind_open_guard(lua_State *L) {
  lua_pushcfunction(L, call_guarded);
  lua_setfield(L, -2, "guard");
}
