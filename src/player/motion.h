/* What a character can play: a clip under a name, with its settings. Immutable. */
#ifndef POISE_PLAYER_MOTION_H
#define POISE_PLAYER_MOTION_H

#include "pose/keys.h"

/* Parameters that change over a motion's time, from `first` on. */
typedef struct poise_keyed_parameter {
  int first;
  poise_keys keys;
} poise_keyed_parameter;

enum { MOST_KEYED_WIDTH = 4 };

typedef struct poise_motion {
  const char *name;
  const poise_clip *clip;
  float duration, rate;
  bool loop;
  const float *parameters; /* all of them, with 0 for those that are keyed */
  const poise_keyed_parameter *keyed;
  int keyed_count;
} poise_motion;

/* All the motions of one setup. */
typedef struct poise_repertoire {
  const poise_skeleton *skeleton;
  const poise_motion *motions;
  int count;
  int parameter_count; /* a multiple of BLOCK */
} poise_repertoire;

#endif
