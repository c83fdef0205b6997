/* Cubic Bezier curves, and paths of them that are measured by distance. */
#ifndef POISE_CURVE_H
#define POISE_CURVE_H

#include <poise/context.h>

enum { POISE_MAX_PATH_CURVES = 1 << 20 };

typedef struct poise_point {
  double x, y, z;
} poise_point;

/* ---- Curves ---- */

/* A part of a cubic. It keeps the whole cubic's control points, so that however short it is, and however
 * often it is split again, it loses no precision. */
typedef struct poise_bezier {
  poise_point controls[4];
  double from, to; /* its ends on the whole cubic: 0 and 1 for all of it */
} poise_bezier;

/* `t` is clamped to 0 and 1, where the result is the end exactly. */
POISE_API poise_point poise_bezier_point(const poise_bezier *curve, double t);

/* Of unit length. Where the curve stands still it is the limit from nearby, and on a mere point it is +Z. */
POISE_API poise_point poise_bezier_tangent(const poise_bezier *curve, double t);

/* Within 1e-9 of the length of the control polygon. */
POISE_API double poise_bezier_length(const poise_bezier *curve);

/* The part between two values of t. It runs backward if `to` is the lesser. */
POISE_API poise_bezier poise_bezier_range(const poise_bezier *curve, double from, double to);

/* ---- Paths ---- */

typedef struct poise_path poise_path;

/* Each curve must start where the one before it ends. Immutable. */
POISE_API poise_path *poise_path_create(const poise_context *context, const poise_bezier *curves, int count,
                                        poise_error *error);

POISE_API double poise_path_length(const poise_path *path);

/* Distances are clamped to the path. */
POISE_API poise_point poise_path_point(const poise_path *path, double distance);
POISE_API poise_point poise_path_tangent(const poise_path *path, double distance);

/* A new path. It runs backward if `to` is the lesser. */
POISE_API poise_path *poise_path_range(const poise_path *path, double from, double to, poise_error *error);

#endif
