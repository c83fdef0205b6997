/* A world's frame. Each character touches only its own state and the props in its hands, so any split of them
 * among threads gives the same result. */
#include "world/world.h"

static void update_member(poise_world *world, poise_member *member, const poise_workspace *workspace,
                          double dt) {
  if (poise_character_update(member->state, member->setup, workspace, dt)) member->has_news = true;
  for (int hand = 0; hand < HAND_COUNT; hand++) {
    int held = member->state->props[hand];
    if (held != NO_PROP) poise_prop_follow(&world->props[held], member->state, member->setup, (float)dt);
  }
}

void poise_world_refresh(poise_world *world, poise_member *member) {
  update_member(world, member, &world->workspaces[0], 0);
}

typedef struct frame {
  poise_world *world;
  double dt;
} frame;

static void update_range(void *work, int begin, int end, int worker) {
  const frame *now = work;
  poise_world *world = now->world;
  for (poise_member *member = world->members + begin; member < world->members + end; member++) {
    if (member->serial && !member->setup->calls_scripts)
      update_member(world, member, &world->workspaces[worker], now->dt);
  }
}

bool poise_world_update(poise_world *world, double dt, const poise_host *host) {
  world->updating = true;
  if (world->member_count > 0)
    world->jobs.run(world->jobs.user, update_range, &(frame){world, dt}, world->member_count);

  poise_workspace scripted = world->workspaces[0];
  scripted.host = host;
  bool news = false;
  for (int i = 0; i < world->member_count; i++) {
    poise_member *member = &world->members[i];
    world->scripted = member;
    if (member->serial && member->setup->calls_scripts) update_member(world, member, &scripted, dt);
    news |= member->has_news;
  }
  world->scripted = NULL;
  world->updating = false;
  return news;
}
