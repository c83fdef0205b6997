/* Moves a wrist's target toward where it must be for the rim of its cup to touch the mouth. */
#include "steps/step.h"

typedef struct sip_step {
  int head;
  int mouth; /* in the head's own space */
  int rim;   /* from the wrist, in the grip frame */
  int pitch, by, target;
} sip_step;

static void run_sip(const void *data, poise_run *run) {
  const sip_step *step = data;
  float by = run->values[step->by];
  if (by == 0) return;
  vec3s mouth = posing_point(&run->posing, step->head, run_vector(run, step->mouth));
  versors tipped = quat_about(VEC3(1, 0, 0), run->values[step->pitch] * RADIANS_PER_DEGREE);
  vec3s wrist = glms_vec3_sub(mouth, quat_rotate(tipped, run_vector(run, step->rim)));
  run_set_vector(run, step->target, vec3_lerp(run_vector(run, step->target), wrist, by));
}

static const poise_step_field FIELDS[] = {
    STEP_FIELD(sip_step, head, FIELD_JOINT),
    STEP_FIELD(sip_step, mouth, FIELD_INPUT, 3),
    STEP_FIELD(sip_step, rim, FIELD_INPUT, 3),
    STEP_FIELD(sip_step, pitch, FIELD_INPUT, 1, WHEN_ABSENT(VALUE_ZERO)),
    STEP_FIELD(sip_step, by, FIELD_INPUT, 1),
    STEP_FIELD(sip_step, target, FIELD_OUTPUT, 3),
    {0},
};

const poise_step_kind poise_sip_step = {"sip", sizeof(sip_step), FIELDS, run_sip};
