/* Turns a wrist so that its grip is upright, or tipped forward by `pitch`, as far as the wrist's limits
 * allow. `up` is the direction in grip space to raise, the thumb's if absent, and `toward` is where to.
 * That leaves its heading to the forearm, unless `by` gives it over to a whole `rotation`. Angles are in
 * degrees. */
#include "steps/step.h"

/* The cosine of half of 240 degrees: a twist is followed past half a turn, but not all the way round. */
#define FURTHEST_TWIST (-0.5f)

typedef struct level_step {
  int hand, up, toward;
  bool world; /* whether `toward` is in world space */
  int pitch, rotation, by, swing, twist, last_twist, weight;
} level_step;

static versors limit_turn(versors turn, float degrees) {
  float half = max_float(degrees, 0) * (float)(RADIANS_PER_DEGREE / 2);
  /* A bound on the cosine spares most frames the trigonometry. */
  if (turn.w >= 1 - half * half * (0.5f - half * half / 24) && half < PI / 2) return turn;
  poise_angle limit = poise_sincos(min_float(half, (float)PI));
  if (turn.w >= limit.cos) return turn;
  return quat_join(glms_vec3_scale(vec3_unit_or(quat_imaginary(turn), VEC3_ZERO), (float)limit.sin),
                   (float)limit.cos);
}

/* Near half a turn, a twist keeps to the side that it came from. */
static versors continue_twist(versors twist, vec3s axis, float *last_sine) {
  if (twist.w < 0) twist = quat_scale(twist, -1);
  float sine = glms_vec3_dot(quat_imaginary(twist), axis);
  bool crossed = -twist.w > FURTHEST_TWIST && sine * *last_sine < -0.5f;
  *last_sine = crossed ? -sine : sine;
  return crossed ? quat_scale(twist, -1) : twist;
}

static void share_twist(poise_posing *posing, const poise_hand *hand, vec3s axis, double angle) {
  const poise_twist_bone *bones = hand->twist_bones.items;
  for (int i = 0; i < hand->twist_bones.count; i++) {
    /* One that hangs from another has had that one's share already. */
    float carried = 0;
    for (int j = 0; j < i; j++) {
      if (skeleton_descends(posing->skeleton, bones[i].joint, bones[j].joint)) carried = bones[j].share;
    }
    poise_posing_turn(posing, bones[i].joint, quat_about(axis, angle * (bones[i].share - carried)));
  }
}

/* The grip as it would be on a wrist with no limits. */
static versors upright(const level_step *step, const poise_run *run, versors grip) {
  vec3s up = VEC3_UP, toward = VEC3_UP;
  if (step->up != NO_VALUE) up = vec3_unit_or(run_vector(run, step->up), VEC3_UP);
  if (step->toward != NO_VALUE) toward = vec3_unit_or(run_vector(run, step->toward), VEC3_UP);
  if (step->world) toward = quat_rotate(quat_inverse(run->placement->rotation), toward);
  grip = glms_quat_mul(quat_between(quat_rotate(grip, up), toward), grip);

  float pitch = run->values[step->pitch], by = min_float(run->values[step->by], 1);
  if (pitch != 0) {
    vec3s across = vec3_unit_or(glms_vec3_cross(up, VEC3(0, 0, 1)), VEC3(1, 0, 0));
    grip = glms_quat_mul(grip, quat_about(across, pitch * RADIANS_PER_DEGREE));
  }
  if (step->rotation == NO_VALUE || by <= 0) return grip;
  return quat_nlerp(grip, quat_unit(quat_load(run->values + step->rotation)), by);
}

static void run_level(const void *data, poise_run *run) {
  const level_step *step = data;
  const poise_hand *hand = &run->hands[step->hand];
  poise_posing *posing = &run->posing;
  float weight = run_weight(run, step->weight);
  if (weight == 0) return;

  versors grip = glms_quat_mul(posing_frame(posing, hand->joint)->rotation, hand->grip_rotation);
  versors straight = glms_quat_mul(posing_frame(posing, hand->forearm)->rotation, hand->straight);

  versors bend = glms_quat_mul(quat_inverse(straight), upright(step, run, grip));
  versors twist = continue_twist(quat_twist(bend, hand->axis), hand->axis, &run->values[step->last_twist]);
  versors swing = glms_quat_mul(bend, quat_inverse(twist));
  swing = limit_turn(swing.w < 0 ? quat_scale(swing, -1) : swing, run->values[step->swing]);
  twist = limit_turn(twist, run->values[step->twist]);
  versors wanted = glms_quat_mul(straight, glms_quat_mul(swing, twist));

  if (hand_is_virtual(hand)) {
    /* The forearm rolls, and the rest of the turn falls to the prop. */
    versors rolled = glms_quat_mul(straight, twist), rest = glms_quat_mul(quat_inverse(rolled), wanted);
    posing_turn_toward(posing, hand->joint, glms_quat_mul(rolled, quat_inverse(hand->grip_rotation)), weight);
    float *turn = run->values + hand->virtual_turn;
    quat_store(quat_nlerp(quat_load(turn), rest, weight), turn);
    return;
  }
  if (weight < 1) wanted = quat_nlerp(grip, wanted, weight);
  if (hand->twist_bones.count > 0) {
    double angle = 2 * poise_atan2(glms_vec3_dot(quat_imaginary(twist), hand->axis), twist.w);
    share_twist(posing, hand, quat_rotate(straight, hand->axis), angle * weight);
  }
  posing_turn_toward(posing, hand->joint, glms_quat_mul(wanted, quat_inverse(hand->grip_rotation)), 1);
}

static const poise_step_field FIELDS[] = {
    STEP_FIELD(level_step, hand, FIELD_HAND),
    STEP_FIELD(level_step, up, FIELD_INPUT, 3, WHEN_ABSENT(NO_VALUE)),
    STEP_FIELD(level_step, toward, FIELD_INPUT, 3, WHEN_ABSENT(NO_VALUE)),
    STEP_FIELD(level_step, world, FIELD_FLAG),
    STEP_FIELD(level_step, pitch, FIELD_INPUT, 1, WHEN_ABSENT(VALUE_ZERO)),
    STEP_FIELD(level_step, rotation, FIELD_INPUT, 4, WHEN_ABSENT(NO_VALUE)),
    STEP_FIELD(level_step, by, FIELD_INPUT, 1, WHEN_ABSENT(VALUE_ONE)),
    STEP_FIELD(level_step, swing, FIELD_INPUT, 1),
    STEP_FIELD(level_step, twist, FIELD_INPUT, 1),
    STEP_FIELD(level_step, last_twist, FIELD_STATE, 1),
    WEIGHT_FIELD(level_step),
    {0},
};

const poise_step_kind poise_level_step = {"level", sizeof(level_step), FIELDS, run_level};
