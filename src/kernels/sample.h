#ifndef POISE_KERNELS_SAMPLE_H
#define POISE_KERNELS_SAMPLE_H

#include "kernels/rows.h"

enum { TRACK_STILL = -1 };
#define PACKED_ONE 32767.0f

/* The positions, rotations or scales of one block of slots: 3, 4 or 3 rows of BLOCK numbers. */
typedef struct poise_track {
  int slot;   /* the block's first */
  int offset; /* of its rows within a frame, or TRACK_STILL */
  /* A still track's rows. For a packed position or scale, three rows of middles and then three of steps:
   * value = middle + step * number. Packed rotations are PACKED_ONE times too long. */
  const float *constants;
} poise_track;

/* Evenly spaced frames, with each rotation on the same side as the one before. */
typedef struct poise_frames {
  /* For positions, rotations and scales: the blocks that are not at rest, in order, and then one whose slot
   * is INT_MAX. */
  const poise_track *tracks[3];
  const void *numbers;
  int frame_size; /* in numbers */
  bool packed;    /* int16_t, not float */
} poise_frames;

/* How far the dot product of neighbouring frames may fall below 1. Within these, rotations follow slerp to
 * 5e-5 and 2e-6 radians. */
#define PACKED_FRAME_GAP 0.3f
#define EXACT_FRAME_GAP 0.12f

/* Writes the pose that lies the fraction `t` of the way from `frame` to the next. */
DECLARE_KERNEL(sample, const poise_frames *frames, int frame, float t, const poise_rows *rest,
               const poise_rows *pose);

#endif
