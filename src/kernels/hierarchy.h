#ifndef POISE_KERNELS_HIERARCHY_H
#define POISE_KERNELS_HIERARCHY_H

#include "kernels/rows.h"

/* Up to BLOCK consecutive slots whose parents are finished and lie within BLOCK slots of one another. */
typedef struct poise_wave {
  int32_t parents[BLOCK]; /* counted from `window` */
  int first, count, window;
} poise_wave;

/* The roots fill the first slots. The waves cover the rest in order, and end with one that starts past them.
 */
typedef struct poise_hierarchy {
  int root_count;
  const poise_wave *waves;
} poise_hierarchy;

/* Converts `local` to model space, in the rows that its scaling calls for (see rows.h). */
DECLARE_KERNEL(to_model, const poise_hierarchy *hierarchy, const poise_rows *local, const poise_rows *model);

#endif
