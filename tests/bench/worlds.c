/* `world:update` from Lua, with every character blending two clips under the full tea hold. The rivals have
 * no such hold, so they do only the plain frame. */
#include "bench/crowd.h"

#include "base/error.h"
#include "world/world.h"

#include <lauxlib.h>
#include <lualib.h>
#include <poise/lua.h>

/* What stays on a state's stack. */
enum { WORLD = 1, UPDATE };

static void check(lua_State *L, int status) {
  poise_error error;
  if (status != 0) poise_report(&error, "%s", lua_tostring(L, -1));
  bench_made(status == 0 ? L : NULL, &error);
}

static void push_parts(lua_State *L, const bench_subject *subject, const bench_crowd *crowd) {
  lua_newtable(L);
  for (int who = 0; who < crowd->count; who++) {
    const bench_cue *cue = &crowd->parts[who].cue;
    lua_newtable(L);
    for (int i = 0; i < 2; i++) {
      lua_pushstring(L, poise_clip_name(subject->model->clips[cue->clips[i]]));
      lua_rawseti(L, -2, 2 * i + 1);
      lua_pushnumber(L, cue->times[i]);
      lua_rawseti(L, -2, 2 * i + 2);
    }
    lua_rawseti(L, -2, who + 1);
  }
}

/* A world that plays what `crowd` does. */
static lua_State *open_world(const bench_subject *subject, const bench_crowd *crowd, int threads) {
  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  lua_pushcfunction(L, luaopen_poise_core);
  lua_setglobal(L, "open_core");
  check(L, luaL_dostring(L, "package.preload['poise.core'] = open_core; return (require 'bench.world')"));
  lua_pushstring(L, subject->path);
  push_parts(L, subject, crowd);
  lua_pushnumber(L, crowd->parts->cue.blend);
  lua_pushinteger(L, threads);
  check(L, lua_pcall(L, 4, 2, 0));
  return L;
}

/* A job, on a bench_crowd whose state is Lua's. */
static void update(void *crowd) {
  lua_State *L = ((bench_crowd *)crowd)->state;
  lua_pushvalue(L, UPDATE);
  lua_pushnumber(L, BENCH_DT);
  check(L, lua_pcall(L, 1, 0, 0));
}

/* So that the row cannot quietly come to time less than it says. */
static void check_work(lua_State *L) {
  const poise_world *world = poise_lua_world(L, WORLD);
  for (const poise_member *member = world->members; member < world->members + world->member_count; member++) {
    bool busy = member->state->player.count == 2 && member->state->props[0] != NO_PROP;
    bench_made(busy ? L : NULL, &(poise_error){"a character is not blending two clips with tea"});
  }
}

static void time_world(const bench_subject *subject, const char *name, bench_casting casting, int count) {
  bench_crowd crowds[RUNTIME_COUNT];
  crowds_create(subject, casting, count, crowds);
  bench_crowd plain = crowds[0];
  crowds[0].state = open_world(subject, &plain, 1);
  bench_row row = {name, "ns a character", 1e9 / count, crowds, {{"poise", update}}};
  for (int i = 1; i < RUNTIME_COUNT; i++) row.jobs[i] = (bench_job){crowds[i].runtime->name, crowd_frame};
  bench_time_each(subject, &row, sizeof *crowds);
  check_work(crowds[0].state);
  lua_close(crowds[0].state);
  crowds[0] = plain;
  crowds_destroy(crowds);
}

static void time_threads(const bench_subject *subject, const char *name, int count) {
  bench_crowd cast = {.parts = BENCH_ALLOCATE(bench_part, count), .count = count};
  crowd_cast(subject, CAST_ALIKE, cast.parts, count);
  bench_crowd worlds[] = {{.state = open_world(subject, &cast, 2)}, {.state = open_world(subject, &cast, 1)}};
  bench_row row = {name, "ns a character", 1e9 / count, worlds, {{"poise", update}, {"one thread", update}}};
  bench_time_each(subject, &row, sizeof *worlds);

  const poise_setup *setup = poise_lua_world(worlds[0].state, WORLD)->members->setup;
  bench_figure(subject, "a character's state, pose and cup",
               (double)(sizeof(poise_member) + poise_character_size(setup) + sizeof(poise_prop)) / 1000,
               "kB");
  for (int i = 0; i < 2; i++) lua_close(worlds[i].state);
  free(cast.parts);
}

void bench_worlds(const bench_subject *subject) {
  time_world(subject, "tea world, 1,000", CAST_ALIKE, 1000);
  time_world(subject, "tea world, 10,000", CAST_ALIKE, 10000);
  time_world(subject, "tea world, 1,000, all clips", CAST_VARIED, 1000);
  time_threads(subject, "tea world, 1,000, two threads", 1000);
}
