/* The game's own memory and files, as poise takes them. */
#ifndef GAME_PLATFORM_H
#define GAME_PLATFORM_H

#include <poise/context.h>

typedef struct platform {
  const char *archive; /* a folder stands in for it; the game knows it as "data" */
  long allocations, live;
} platform;

poise_context platform_context(platform *host);

#endif
