#ifndef POISE_CURVE_PATH_H
#define POISE_CURVE_PATH_H

#include "curve/bezier.h"

/* A place on a path. */
typedef struct poise_path_place {
  const poise_bezier *curve;
  double t;
} poise_path_place;

poise_path_place poise_path_locate(const poise_path *path, double distance);

/* poise_path_create, with the allocator of `sibling`. */
poise_path *poise_path_create_like(const void *sibling, const poise_bezier *curves, int count,
                                   poise_error *error);

#endif
