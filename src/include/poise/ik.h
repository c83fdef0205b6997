/* Inverse kinematics. Solvers are immutable, work in model space, and only ever turn joints. */
#ifndef POISE_IK_H
#define POISE_IK_H

#include <poise/pose.h>

typedef enum poise_shortfall {
  POISE_REACHED,
  POISE_OUT_OF_REACH,
  POISE_TOO_NEAR,
  POISE_AT_LIMIT,
  POISE_OUT_OF_ITERATIONS,
} poise_shortfall;

typedef struct poise_reach {
  float miss;             /* measured in the finished pose */
  poise_shortfall reason; /* what a weight of 1 would meet */
} poise_reach;

typedef struct poise_two_bone poise_two_bone;

typedef struct poise_two_bone_def {
  int root, mid, tip; /* each below the one before; other joints may lie between */
  /* The direction that `mid` bends toward. If it is zero, or the target lies nearly along it, the pose's
   * present bend is kept. */
  float pole[3];
  float soft; /* over this last stretch of its reach the limb eases out, and never locks straight */
} poise_two_bone_def;

POISE_API poise_two_bone *poise_two_bone_create(const poise_skeleton *skeleton, const poise_two_bone_def *def,
                                                poise_error *error);

/* Bends the limb so that its tip reaches `target`, which must be finite. Bone lengths never change: a target
 * out of reach is approached in a straight line. `weight` runs from 0 to 1. */
POISE_API poise_reach poise_two_bone_solve(const poise_two_bone *solver, poise_pose *pose,
                                           const float target[3], float weight);

#endif
