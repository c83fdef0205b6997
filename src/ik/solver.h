/* What the solvers share. */
#ifndef POISE_IK_SOLVER_H
#define POISE_IK_SOLVER_H

#include "base/error.h"
#include "math/vector.h"
#include "pose/skeleton.h"

static inline bool poise_check_below(const poise_skeleton *skeleton, int lower, int upper,
                                     poise_error *error) {
  if (min_int(lower, upper) < 0 || max_int(lower, upper) >= skeleton->count)
    return FAIL(error, "no such joint");
  if (lower != upper && skeleton_descends(skeleton, skeleton->slot_of[lower], skeleton->slot_of[upper]))
    return true;
  return FAIL(error, "%s is not below %s", poise_joint_label(skeleton, lower).text,
              poise_joint_label(skeleton, upper).text);
}

#endif
