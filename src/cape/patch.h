/* The first two passes of a cape's curve: its shape from above, and then its drape over the slopes. */
#ifndef POISE_CAPE_PATCH_H
#define POISE_CAPE_PATCH_H

#include "cape/memo.h"
#include "kernels/ribbon.h"

#include <poise/curve.h>

typedef struct poise_cell {
  int x, z;
} poise_cell;

/* A way through a cell that is entered heading +Z: the channels of a patch that come before its heights. */
typedef struct cape_track {
  patch_knot channels[HEIGHT][PATCH_SPANS + 1];
} cape_track;

/* `shape` runs from the entry edge to the edge in the direction `exit`. */
void poise_track_trace(cape_track *track, const poise_path *shape, poise_cell exit);

/* The `slope` rule's nodes that bear on one cell: its own, and one more all round. */
enum { WINDOW_RADIUS = NODES_PER_CELL / 2 + 1, WINDOW = 2 * WINDOW_RADIUS + 1 };

/* Turns the track to `heading`, and drapes it out to `reach` on either side. */
void poise_patch_fit(drape_patch *patch, const cape_track *track, poise_cell heading, double reach,
                     const float window[WINDOW * WINDOW]);

/* One channel, `t` of the way through the cell. */
patch_knot poise_patch_sample(const drape_patch *patch, int channel, float t);

#endif
