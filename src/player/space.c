#include "player/space.h"

/* Johansen's gradient bands: toward each other point, a point's weight falls in a straight line to 0, and the
 * least of those counts. It needs no triangulation, and on a line it is plain linear interpolation. */
static float influence(const poise_space *space, const poise_point *own, const float at[2]) {
  float least = 1;
  for (const poise_point *other = space->points; other < space->points + space->count; other++) {
    if (other == own) continue;
    float x = other->at[0] - own->at[0], y = other->at[1] - own->at[1];
    float along = (at[0] - own->at[0]) * x + (at[1] - own->at[1]) * y;
    least = min_float(1 - along / (x * x + y * y), least);
  }
  /* The parameter and the point reach here by different roundings. */
  return least > 1e-6f ? least : 0;
}

void poise_space_weights(const poise_space *space, const float *values, float weights[MOST_POINTS]) {
  const poise_axis *axes = space->axes.items;
  float at[2] = {0, 0}, total = 0;
  for (int i = 0; i < space->axes.count; i++) {
    double width = (double)axes[i].high - axes[i].low;
    if (width > 0) at[i] = clamp((float)(((double)values[axes[i].value] - axes[i].low) / width), 0, 1);
  }
  for (int i = 0; i < space->count; i++) {
    weights[i] = influence(space, &space->points[i], at);
    total += weights[i];
  }
  /* The nearest point has at least a half. */
  for (int i = 0; i < space->count; i++) weights[i] /= total;
}

/* A mixed stride is the mean of the strides. With each clip's pull in proportion to its speed, this period
 * makes the mixed speed the mean of the speeds, so feet do not slide. */
double poise_space_period(const poise_space *space, const float weights[MOST_POINTS]) {
  double seconds = 0, total = 0;
  for (int i = 0; i < space->count; i++) {
    const poise_point *point = &space->points[i];
    double say = (double)weights[i] * point->pull;
    if (say > 0) seconds += say * point->motion.duration / fabsf(point->motion.rate);
    total += say;
  }
  return seconds > 0 ? seconds / total : 1;
}

double poise_point_time(const poise_point *point, double phase, double age) {
  if (point->pull == 0) return age * point->motion.rate;
  return (point->offset + (point->motion.rate < 0 ? -phase : phase)) * point->motion.duration;
}
