/* A damped spring in closed form, so that one long step and many short ones end in the same place. */
#ifndef POISE_MATH_SPRING_H
#define POISE_MATH_SPRING_H

#include "math/trig.h"
#include "math/vector.h"

typedef struct poise_spring {
  vec3s offset, velocity; /* from its goal */
} poise_spring;

/* Its swings shrink by a factor of e `decay` times a second, and `wobble` is their radians a second. With no
 * wobble it is critically damped. */
static inline poise_spring spring_after(poise_spring spring, double decay, double wobble, double dt) {
  if (decay * dt > 50) return (poise_spring){VEC3_ZERO, VEC3_ZERO};
  poise_angle swing = poise_sincos(wobble * dt);
  double left = poise_exp(-decay * dt), even = left * swing.cos;
  double odd = left * (wobble > 0 ? swing.sin / wobble : dt), stiffness = decay * decay + wobble * wobble;
  return (poise_spring){
      vec3_add_scaled(glms_vec3_scale(spring.offset, (float)(even + decay * odd)), spring.velocity,
                      (float)odd),
      vec3_add_scaled(glms_vec3_scale(spring.velocity, (float)(even - decay * odd)), spring.offset,
                      (float)(-stiffness * odd)),
  };
}

#endif
