#include "world/prop.h"

/* A prop turns only late in its fade, when the arm has all but reached its hold, so that tea stays level. */
#define TURN_FROM 0.5f

void poise_prop_follow(poise_prop *prop, const poise_character *holder, const poise_setup *setup, float dt) {
  poise_transform grip = poise_character_grip(holder, setup, prop->hand);
  poise_transform held = transform_compose(&grip, &prop->attached);
  prop->visible = holder->values[prop->shown] > 0;
  prop->eased = min_float(prop->eased + dt, prop->ease_time);
  if (prop->eased < prop->ease_time - 1e-6f) {
    float progress = prop->eased / prop->ease_time;
    /* It turns about the point that is gripped, so that point makes straight for the hand. */
    vec3s gripped = transform_inverse(&prop->attached).position;
    vec3s from = prop->appearing ? grip.position : transform_point(&prop->start, gripped);
    held.rotation = quat_nlerp(prop->start.rotation, held.rotation, smoothstep(TURN_FROM, 1, progress));
    held.position = glms_vec3_sub(vec3_lerp(from, grip.position, smoothstep(0, 1, progress)),
                                  quat_rotate(held.rotation, gripped));
  }
  prop->placement = held;
}

void poise_prop_appear(poise_prop *prop, const poise_character *holder, const poise_setup *setup) {
  prop->appearing = true;
  prop->start.rotation = prop->attached.rotation;
  poise_prop_follow(prop, holder, setup, 0);
}
