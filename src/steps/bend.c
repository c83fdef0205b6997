/* Bends joints about fixed axes: fingers from an open hand, or a wrist on top of its clip. */
#include "steps/step.h"

typedef struct hinge {
  float axis[3];  /* its length scales the angle */
  bool in_parent; /* the axis is in the parent's space, not the joint's */
  int degrees;
} hinge;

typedef struct bent_joint {
  int joint;
  int from; /* a rotation within the parent; without one, the pose's own */
  poise_list hinges;
} bent_joint;

typedef struct bend_step {
  poise_list joints;
  int weight;
} bend_step;

/* A rotation is rational in the tangent of a quarter of its angle, and a short series gives that tangent to
 * 0.1 degrees at 120. */
static quad turn_of(const hinge *about, float degrees) {
  quad quarter = quad_of_vec3(vec3_load(about->axis)) * (degrees * (float)(RADIANS_PER_DEGREE / 4));
  quad squared = quad_dots(quarter, quarter), stretch = 1 + squared * (1.0f / 3 + squared * (2.0f / 15));
  return quarter * (stretch + stretch) + QUAD_IDENTITY * (1 - squared * stretch * stretch);
}

static void run_bend(const void *data, poise_run *run) {
  const bend_step *step = data;
  float weight = run_weight(run, step->weight);
  if (weight == 0) return;
  const poise_rows local = *run->posing.local;
  const float *values = run->values;
  const bent_joint *joints = step->joints.items;
  for (const bent_joint *bent = joints; bent < joints + step->joints.count; bent++) {
    quad after = quad_of_quat(bent->from == NO_VALUE ? rows_rotation(&local, bent->joint)
                                                     : quat_load(values + bent->from));
    const hinge *hinges = bent->hinges.items;
    for (const hinge *about = hinges; about < hinges + bent->hinges.count; about++) {
      if (values[about->degrees] == 0) continue;
      quad turn = turn_of(about, values[about->degrees]);
      after = about->in_parent ? quad_multiply(turn, after) : quad_multiply(after, turn);
    }
    after = quad_unit(after);
    if (weight < 1) after = quad_nlerp(quad_of_quat(rows_rotation(&local, bent->joint)), after, weight);
    rows_set_rotation(&local, bent->joint, quad_quat(after));
    posing_changed(&run->posing, bent->joint);
  }
}

static const poise_step_field HINGE_FIELDS[] = {
    STEP_FIELD(hinge, axis, FIELD_FLOATS, 3),
    STEP_FIELD(hinge, in_parent, FIELD_FLAG),
    STEP_FIELD(hinge, degrees, FIELD_INPUT, 1),
    {0},
};

static const poise_step_field JOINT_FIELDS[] = {
    STEP_FIELD(bent_joint, joint, FIELD_JOINT),
    STEP_FIELD(bent_joint, from, FIELD_INPUT, 4, WHEN_ABSENT(NO_VALUE)),
    STEP_FIELD(bent_joint, hinges, FIELD_LIST, sizeof(hinge), .fields = HINGE_FIELDS),
    {0},
};

static const poise_step_field FIELDS[] = {
    STEP_FIELD(bend_step, joints, FIELD_LIST, sizeof(bent_joint), .fields = JOINT_FIELDS),
    WEIGHT_FIELD(bend_step),
    {0},
};

const poise_step_kind poise_bend_step = {"bend", sizeof(bend_step), FIELDS, run_bend};
