#include "pose/posing.h"

#include <string.h>

bool poise_frame_cache_reserve(void *owner, poise_frame_cache *cache, int slots, poise_error *error) {
  return RESERVE(owner, cache->frames, slots, error) && RESERVE(owner, cache->axes, slots, error) &&
         RESERVE(owner, cache->known, slots, error) && RESERVE(owner, cache->path, slots, error);
}

/* A rotation as it appears through the mirrors in `scale`. Doing it twice undoes it. */
static versors mirrored(versors rotation, vec3s scale) {
  vec3s sign = VEC3(copysignf(1, scale.x), copysignf(1, scale.y), copysignf(1, scale.z));
  return QUAT(rotation.x * sign.y * sign.z, rotation.y * sign.x * sign.z, rotation.z * sign.x * sign.y,
              rotation.w);
}

static mat3s axes_of(const poise_transform *transform) {
  return glms_mat4_pick3(poise_transform_matrix(transform));
}

static mat3s known_axes(const poise_posing *posing, int slot) {
  return slot == NO_SLOT ? axes_of(&posing->root) : posing->cache.axes[slot];
}

/* The same transform with any mirror in x alone, as a decomposed matrix has it. */
static poise_transform mirror_in_x(poise_transform frame) {
  if (frame.scale.y < 0)
    frame = transform_compose(&frame, &(poise_transform){VEC3_ZERO, QUAT(0, 0, 1, 0), VEC3(-1, -1, 1)});
  if (frame.scale.z < 0)
    frame = transform_compose(&frame, &(poise_transform){VEC3_ZERO, QUAT(0, 1, 0, 0), VEC3(-1, 1, -1)});
  return frame;
}

static poise_transform sheared_frame(poise_posing *posing, int slot, const poise_transform *parent) {
  poise_transform local = rows_local(posing->local, slot);
  mat3s above = known_axes(posing, posing->skeleton->parent_of[slot]);
  posing->cache.axes[slot] = glms_mat3_mul(above, axes_of(&local));
  return mirror_in_x(
      (poise_transform){glms_vec3_add(parent->position, glms_mat3_mulv(above, local.position)),
                        glms_quat_mul(parent->rotation, mirrored(local.rotation, parent->scale)),
                        glms_vec3_mul(parent->scale, local.scale)});
}

/* Each of these works out the frames along `path`, from its end to its start, below the known frame `above`.
 */

static void descend_sheared(poise_posing *posing, const poise_transform *above, const int *path, int depth) {
  while (depth-- > 0) {
    posing->cache.frames[path[depth]] = sheared_frame(posing, path[depth], above);
    above = &posing->cache.frames[path[depth]];
  }
}

static void descend_uniform(poise_posing *posing, const poise_transform *above, const int *path, int depth) {
  const poise_rows local = *posing->local;
  quad position = quad_of_vec3(above->position), rotation = quad_of_quat(above->rotation);
  quad scale = quad_of_vec3(above->scale);
  for (poise_transform *frames = posing->cache.frames; depth-- > 0;) {
    int slot = path[depth];
    position += quad_rotate(rotation, quad_of_vec3(rows_vector(&local, ROW_POSITION, slot)) * scale);
    rotation = quad_multiply(rotation, quad_of_quat(rows_rotation(&local, slot)));
    if (local.scaling != SCALING_NONE) scale *= *rows_at(&local, ROW_SCALE, slot);
    frames[slot] = (poise_transform){quad_vec3(position), quad_quat(rotation), quad_vec3(scale)};
  }
}

void poise_posing_work_out(poise_posing *posing, int slot) {
  const poise_frame_cache cache = posing->cache;
  if (slot >= posing->known_below) {
    memset(cache.known + posing->known_below, false, slot + 1 - posing->known_below);
    posing->known_below = slot + 1;
  }
  int depth = 0;
  for (const int *parent_of = posing->skeleton->parent_of; slot != NO_SLOT && !cache.known[slot];
       slot = parent_of[slot]) {
    cache.path[depth++] = slot;
    cache.known[slot] = true;
  }
  const poise_transform *above = slot == NO_SLOT ? &posing->root : &cache.frames[slot];
  (posing->local->scaling == SCALING_ANY ? descend_sheared : descend_uniform)(posing, above, cache.path,
                                                                              depth);
}

void poise_posing_turn_by(poise_posing *posing, int slot, quad turn) {
  const poise_transform *frame = posing_frame(posing, slot);
  const poise_rows *local = posing->local;
  quad own = quad_rotate(quad_inverse(quad_of_quat(frame->rotation)), turn);
  if (local->scaling == SCALING_ANY)
    own = quad_of_quat(
        mirrored(quad_quat(own), glms_vec3_mul(frame->scale, rows_vector(local, ROW_SCALE, slot))));
  rows_set_rotation(local, slot,
                    quad_quat(quad_unit(quad_multiply(quad_of_quat(rows_rotation(local, slot)), own))));
  posing_changed(posing, slot);
}

bool poise_posing_enter(poise_posing *posing, int slot, mat3s *into) {
  poise_posing_work_out(posing, slot);
  *into = glms_mat3_inv(posing->cache.axes[slot]);
  if (!all_finite((const float *)into, 9)) return false;
  posing->cache.frames[slot] = TRANSFORM_IDENTITY;
  posing->cache.axes[slot] = glms_mat3_identity();
  posing_changed(posing, slot + 1);
  return true;
}

void poise_posing_shift(poise_posing *posing, int slot, vec3s shift) {
  int parent = posing->skeleton->parent_of[slot];
  const poise_transform *frame = posing_frame(posing, parent);
  mat3s above = posing->local->scaling == SCALING_ANY ? known_axes(posing, parent) : axes_of(frame);
  vec3s moved = glms_vec3_add(rows_vector(posing->local, ROW_POSITION, slot),
                              glms_mat3_mulv(glms_mat3_inv(above), shift));
  /* Nothing can be moved within a parent that has no size. */
  if (all_finite(moved.raw, 3)) rows_set_vector(posing->local, ROW_POSITION, slot, moved);
  posing_changed(posing, slot);
}
