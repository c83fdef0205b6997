#ifndef POISE_WORLD_POOL_H
#define POISE_WORLD_POOL_H

#include <poise/world.h>

/* A counted object that runs `*jobs` on the caller's thread and `threads` - 1 of its own. Its release joins
 * them. */
void *poise_pool_create(const void *sibling, int threads, poise_jobs *jobs, poise_error *error);

#endif
