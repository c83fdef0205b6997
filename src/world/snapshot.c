/* A copy of a world's state, in memory. */
#include "base/error.h"
#include "world/world.h"

#include <string.h>

struct poise_snapshot {
  poise_object object;
  const poise_world *world;
  poise_member *members; /* their setups are those of the time, and are kept */
  poise_prop *props;
  int member_count, prop_count;
};

static size_t padded_size(const poise_setup *setup) {
  return (poise_character_size(setup) + POISE_ALIGNMENT - 1) / POISE_ALIGNMENT * POISE_ALIGNMENT;
}

static bool copy_world(poise_snapshot *snapshot, const poise_world *world, poise_error *error) {
  snapshot->world = world;
  if (!poise_keep(snapshot, world, error)) return false;
  for (int kind = 0; kind < world->setup_count; kind++) {
    if (!poise_keep(snapshot, world->setups[kind], error)) return false;
  }
  size_t total = 0;
  for (int i = 0; i < world->member_count; i++)
    total += world->members[i].serial ? padded_size(world->members[i].setup) : 0;

  snapshot->member_count = world->member_count;
  snapshot->prop_count = world->prop_count;
  snapshot->members =
      poise_copy(snapshot, world->members, world->member_count, sizeof *world->members, error);
  snapshot->props = poise_copy(snapshot, world->props, world->prop_count, sizeof *world->props, error);
  char *states = ALLOCATE(snapshot, char, total, error);
  if (!snapshot->members || !snapshot->props || !states) return false;
  for (poise_member *member = snapshot->members; member < snapshot->members + snapshot->member_count;
       member++) {
    if (!member->serial) continue;
    member->state = memcpy(states, member->state, poise_character_size(member->setup));
    states += padded_size(member->setup);
  }
  return true;
}

poise_snapshot *poise_world_snapshot(const poise_world *world, poise_error *error) {
  poise_snapshot *snapshot = poise_object_create_like(world, sizeof *snapshot, error);
  return snapshot ? poise_built(snapshot, copy_world(snapshot, world, error)) : NULL;
}

static bool check_fit(const poise_world *world, const poise_snapshot *snapshot, poise_error *error) {
  if (snapshot->world != world) return FAIL(error, "the snapshot is of another world");
  const poise_setup *checked = NULL;
  for (int i = 0; i < snapshot->member_count; i++) {
    const poise_setup *setup = snapshot->members[i].setup;
    if (!setup || setup == checked) continue;
    if (!poise_setups_alike(setup, world->setups[setup->kind])) {
      return FAIL(error, "the snapshot no longer fits: the joints, clips or steps of \"%s\" have changed",
                  setup->name);
    }
    checked = setup;
  }
  return true;
}

/* A character that is still there keeps its memory, so a rollback in every frame allocates little. */
static bool still_there(const poise_world *world, const poise_member *saved, int index) {
  return saved->serial && index < world->member_count && world->members[index].serial == saved->serial;
}

static bool prepare_members(poise_world *world, const poise_snapshot *snapshot, poise_member *members,
                            poise_error *error) {
  for (int i = 0; i < snapshot->member_count; i++) {
    poise_member *member = &members[i];
    if (!member->serial) continue;
    member->setup = world->setups[member->setup->kind];
    member->state = still_there(world, member, i)
                        ? world->members[i].state
                        : poise_allocate(world, 1, poise_character_size(member->setup), error);
    if (member->state) continue;
    while (i-- > 0) {
      if (!still_there(world, &members[i], i)) poise_free(world, members[i].state);
    }
    return false;
  }
  return true;
}

static void swap_in(poise_world *world, const poise_snapshot *snapshot, poise_member *members) {
  for (int i = 0; i < world->member_count; i++) {
    if (i >= snapshot->member_count || !still_there(world, &members[i], i))
      poise_free(world, world->members[i].state);
  }
  poise_free(world, world->members);
  world->members = members;
  world->member_count = snapshot->member_count;
  world->prop_count = snapshot->prop_count;
  world->first_free_member = world->first_free_prop = 0;
  memcpy(world->props, snapshot->props, snapshot->prop_count * sizeof *world->props);

  for (int i = 0; i < world->member_count; i++) {
    const poise_member *saved = &snapshot->members[i];
    if (saved->serial) poise_world_carry(world, &members[i], saved);
  }
}

bool poise_world_restore(poise_world *world, const poise_snapshot *snapshot, poise_error *error) {
  if (!check_fit(world, snapshot, error) || !RESERVE(world, world->props, snapshot->prop_count, error))
    return false;
  poise_member *members =
      poise_copy(world, snapshot->members, snapshot->member_count, sizeof *members, error);
  if (!members || !prepare_members(world, snapshot, members, error)) {
    poise_free(world, members);
    return false;
  }
  swap_in(world, snapshot, members);
  return true;
}
