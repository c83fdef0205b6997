/* Every call to the operating system is in system.c, which also defines poise_default_context. */
#ifndef POISE_BASE_SYSTEM_H
#define POISE_BASE_SYSTEM_H

#include <poise/context.h>

typedef struct poise_draft {
  char target[4096];    /* the file to replace, with links followed */
  char path[4096 + 16]; /* a new file beside it, with its permissions */
} poise_draft;

/* Puts the next contents of `path` safely on the disk. Renaming the draft then replaces the file in one step.
 */
bool poise_draft_file(const char *path, const void *bytes, size_t size, poise_draft *draft,
                      poise_error *error);

/* Seconds on a clock that never goes back. Nothing that feeds a frame may read it. */
double poise_clock(void);

#endif
