/* A blend space: clips at points of a line or a plane, mixed by how near the game's parameters are to each.
 * They share one phase, so that their feet fall together. */
#ifndef POISE_PLAYER_SPACE_H
#define POISE_PLAYER_SPACE_H

#include "base/list.h"
#include "player/motion.h"

enum { MOST_POINTS = 32 };

typedef struct poise_point {
  poise_motion motion;
  float at[2];  /* from 0 to 1 along each axis */
  float offset; /* the part of its clip that lies at phase 0 */
  float pull;   /* its say in the pace of the phase; with none it keeps its own time, as an idle should */
} poise_point;

typedef struct poise_axis {
  int value; /* the parameter, among the character's values */
  float low, high;
} poise_axis;

typedef struct poise_space {
  poise_list axes; /* one or two */
  const poise_point *points;
  int count;
} poise_space;

/* They sum to 1. At a point, that point has it all, and beyond the outermost nothing more changes. */
void poise_space_weights(const poise_space *space, const float *values, float weights[MOST_POINTS]);

/* The seconds that one cycle takes. */
double poise_space_period(const poise_space *space, const float weights[MOST_POINTS]);

/* How far a point's clip has run, unwrapped, at a phase and after `age` seconds of playing. */
double poise_point_time(const poise_point *point, double phase, double age);

#endif
