#ifndef POISE_KERNELS_BLEND_H
#define POISE_KERNELS_BLEND_H

#include "kernels/rows.h"

/* pose = pose * keep + other * add, with rotations on the shorter arc. A longer sum leaves its rotations
 * unnormalised until the `last` term, so that its order does not matter. */
DECLARE_KERNEL(blend, const poise_rows *pose, float keep, const poise_rows *other, float add, bool last);

/* Moves each slot toward `other` by weight * mask[slot]. Where that is 0 or 1, the bits are one side's. */
DECLARE_KERNEL(blend_masked, const poise_rows *pose, const poise_rows *other, const float *mask, float weight);

#endif
