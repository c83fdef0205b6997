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
static versors turn_of(const hinge *about, float degrees) {
  vec3s quarter = glms_vec3_scale(vec3_load(about->axis), degrees * (float)(RADIANS_PER_DEGREE / 4));
  float squared = glms_vec3_norm2(quarter);
  vec3s tangent = glms_vec3_scale(quarter, 1 + squared * (1.0f / 3 + squared * (2.0f / 15)));
  return quat_join(glms_vec3_add(tangent, tangent), 1 - glms_vec3_norm2(tangent));
}

static void run_bend(const void *data, poise_run *run) {
  const bend_step *step = data;
  float weight = run_weight(run, step->weight);
  if (weight == 0) return;
  const bent_joint *joints = step->joints.items;
  for (const bent_joint *bent = joints; bent < joints + step->joints.count; bent++) {
    versors before = rows_rotation(run->posing.local, bent->joint);
    versors after = bent->from == NO_VALUE ? before : quat_load(run->values + bent->from);
    const hinge *hinges = bent->hinges.items;
    for (int i = 0; i < bent->hinges.count; i++) {
      versors turn = turn_of(&hinges[i], run->values[hinges[i].degrees]);
      after = hinges[i].in_parent ? glms_quat_mul(turn, after) : glms_quat_mul(after, turn);
    }
    after = quat_unit(after);
    rows_set_rotation(run->posing.local, bent->joint, weight < 1 ? quat_nlerp(before, after, weight) : after);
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
