/* A local pose being worked on joint by joint. The local pose is the truth. A joint's frame is worked out
 * from it when asked for, and remembered until something above it changes. */
#ifndef POISE_POSE_POSING_H
#define POISE_POSE_POSING_H

#include "pose/rows.h"

/* Room for one skeleton's frames. */
typedef struct poise_frame_cache {
  poise_transform *frames;
  mat3s *axes; /* used only where scale can shear */
  bool *known;
  int *path;
} poise_frame_cache;

typedef struct poise_posing {
  const poise_skeleton *skeleton;
  poise_rows *local;
  poise_transform
      root; /* the parent of the roots, which sets the space of all frames; its scale is uniform */
  poise_frame_cache cache;
  int known_below; /* no frame from this slot on is known */
} poise_posing;

/* Makes room for at least `slots`. */
bool poise_frame_cache_reserve(void *owner, poise_frame_cache *cache, int slots, poise_error *error);

static inline poise_posing posing_begin(const poise_skeleton *skeleton, poise_rows *local,
                                        poise_transform root, poise_frame_cache cache) {
  return (poise_posing){skeleton, local, root, cache, 0};
}

/* Call after changing the local pose at `slot` or any later one. */
static inline void posing_changed(poise_posing *posing, int slot) {
  posing->known_below = min_int(posing->known_below, slot);
}

void poise_posing_work_out(poise_posing *posing, int slot);

/* Its position is exact. Its rotation and scale leave out any shear. For NO_SLOT, the root. */
static inline const poise_transform *posing_frame(poise_posing *posing, int slot) {
  if (slot == NO_SLOT) return &posing->root;
  if (slot >= posing->known_below || !posing->cache.known[slot]) poise_posing_work_out(posing, slot);
  return &posing->cache.frames[slot];
}

/* Where a point in a joint's own space lies. */
static inline vec3s posing_point(poise_posing *posing, int slot, vec3s point) {
  const poise_transform *frame = posing_frame(posing, slot);
  if (posing->local->scaling != SCALING_ANY || slot == NO_SLOT) return transform_point(frame, point);
  return glms_vec3_add(frame->position, glms_mat3_mulv(posing->cache.axes[slot], point));
}

static inline quad posing_position(poise_posing *posing, int slot) {
  return quad_of_vec3(posing_frame(posing, slot)->position);
}

static inline quad posing_rotation(poise_posing *posing, int slot) {
  return quad_of_quat(posing_frame(posing, slot)->rotation);
}

/* Turns a joint about its own position, by a rotation in the frames' space. That need not have unit length.
 */
void poise_posing_turn_by(poise_posing *posing, int slot, quad turn);

static inline void poise_posing_turn(poise_posing *posing, int slot, versors turn) {
  poise_posing_turn_by(posing, slot, quad_of_quat(turn));
}

/* The same, toward a rotation in that space, by a weight from 0 to 1. */
static inline void posing_turn_toward(poise_posing *posing, int slot, versors rotation, float weight) {
  quad turn = quad_multiply(quad_of_quat(rotation), quad_inverse(posing_rotation(posing, slot)));
  poise_posing_turn_by(posing, slot, weight < 1 ? quad_nlerp(QUAD_IDENTITY, turn, weight) : turn);
}

/* Where scale can shear: gives the frames below `slot` in its own space, until posing_changed is called for
 * it. `into` takes a direction from the usual space to that one. False if it has no size, and so no space. */
bool poise_posing_enter(poise_posing *posing, int slot, mat3s *into);

/* Moves a joint by a vector in the frames' space. */
void poise_posing_shift(poise_posing *posing, int slot, vec3s shift);

#endif
