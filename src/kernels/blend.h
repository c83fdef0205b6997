#ifndef POISE_KERNELS_BLEND_H
#define POISE_KERNELS_BLEND_H

#include "kernels/rows.h"

/* Moves `pose` toward `other` by `share`, with rotations on the shorter arc. For a mean of many poses, give
 * each its share of the weight so far. Rotations stay unnormalised until the `last`, so order does not
 * matter. */
DECLARE_KERNEL(blend, const poise_rows *pose, const poise_rows *other, float share, bool last);

/* Moves each slot toward `other` by weight * mask[slot]. Where that is 0 or 1, the bits are one side's. */
DECLARE_KERNEL(blend_masked, const poise_rows *pose, const poise_rows *other, const float *mask,
               float weight);

#endif
