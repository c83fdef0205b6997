/* Every call to the operating system is in system.c, which also defines poise_default_context. */
#ifndef POISE_BASE_SYSTEM_H
#define POISE_BASE_SYSTEM_H

#include <poise/context.h>

enum { POISE_PATH_SIZE = 4096 };

typedef struct poise_draft {
  char target[POISE_PATH_SIZE];    /* the file to replace, with links followed */
  char path[POISE_PATH_SIZE + 16]; /* a new file beside it, with its permissions */
} poise_draft;

/* Puts the next contents of `path` safely on the disk. Renaming the draft then replaces the file in one step.
 */
bool poise_draft_file(const char *path, const void *bytes, size_t size, poise_draft *draft,
                      poise_error *error);

/* Makes one folder, unless something of that name is there already. */
bool poise_make_folder(const char *path, poise_error *error);

/* The absolute path of something that exists, with links followed. */
bool poise_real_path(const char *path, char real[POISE_PATH_SIZE], poise_error *error);

/* Seconds on a clock that never goes back. Nothing that feeds a frame may read it. */
double poise_clock(void);

#endif
