/* Two-bone IK on a pose in progress. */
#ifndef POISE_IK_LIMB_H
#define POISE_IK_LIMB_H

#include "pose/posing.h"

#include <poise/ik.h>

typedef struct poise_limb {
  int root, mid, tip; /* slots; with no `mid`, the one bone aims at the target */
  vec3s end; /* the point that reaches, in the tip's own space; the tip may then be `mid` or `root` */
} poise_limb;

/* As in poise_two_bone_def, in the space of the frames. */
typedef struct poise_limb_goal {
  vec3s target, pole;
  float soft, weight;
} poise_limb_goal;

poise_shortfall poise_limb_solve(poise_posing *posing, const poise_limb *limb, const poise_limb_goal *goal);

struct poise_two_bone {
  poise_object object;
  const poise_skeleton *skeleton;
  poise_limb limb;
  vec3s pole;
  float soft;
};

#endif
