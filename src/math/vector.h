/* Vectors by value. cglm's own glms_vec3_add, _sub, _scale, _dot, _cross and _norm are used as they are. */
#ifndef POISE_MATH_VECTOR_H
#define POISE_MATH_VECTOR_H

#include "math/glm.h"
#include "math/scalar.h"

#define VEC3(x, y, z) ((vec3s){{x, y, z}})
#define VEC3_ZERO VEC3(0, 0, 0)
#define VEC3_ONE VEC3(1, 1, 1)
#define VEC3_UP VEC3(0, 1, 0)

static inline vec3s vec3_load(const float from[3]) {
  return VEC3(from[0], from[1], from[2]);
}

static inline void vec3_store(vec3s v, float to[3]) {
  to[0] = v.x;
  to[1] = v.y;
  to[2] = v.z;
}

static inline vec3s vec3_add_scaled(vec3s v, vec3s step, float amount) {
  return glms_vec3_add(v, glms_vec3_scale(step, amount));
}

static inline vec3s vec3_lerp(vec3s from, vec3s to, float t) {
  return vec3_add_scaled(from, glms_vec3_sub(to, from), t);
}

/* The size of the largest component. */
static inline float vec3_largest(vec3s v) {
  return max_float(fabsf(v.x), max_float(fabsf(v.y), fabsf(v.z)));
}

/* For points so far apart that the square of their distance may overflow. */
static inline float vec3_far_distance(vec3s a, vec3s b) {
  double x = (double)a.x - b.x, y = (double)a.y - b.y, z = (double)a.z - b.z;
  return (float)fmin(sqrt(x * x + y * y + z * z), FLT_MAX);
}

/* `v` without its part along `unit`. */
static inline vec3s vec3_reject(vec3s v, vec3s unit) {
  return vec3_add_scaled(v, unit, -glms_vec3_dot(v, unit));
}

/* `v` at unit length, or `fallback` if it has no direction. */
static inline vec3s vec3_unit_or(vec3s v, vec3s fallback) {
  float squared = glms_vec3_norm2(v);
  return squared > 1e-30f && squared <= FLT_MAX ? glms_vec3_scale(v, 1 / sqrtf(squared)) : fallback;
}

/* The same for a vector so long that its square may overflow. */
static inline vec3s vec3_direction_or(vec3s v, vec3s fallback) {
  return vec3_unit_or(vec3_largest(v) > 1e15f ? glms_vec3_scale(v, 1e-20f) : v, fallback);
}

/* Some unit vector at right angles to `unit`. glm_vec3_ortho can return zero. */
static inline vec3s vec3_perpendicular(vec3s unit) {
  vec3s across = fabsf(unit.y) < 0.9f ? VEC3_UP : VEC3(0, 0, 1);
  return vec3_unit_or(vec3_reject(across, unit), across);
}

#endif
