#include "kernels/add.h"

#include "kernels/lanes_math.h"

LANES_INLINE void store_where(float *to, lanes t, lanes value) {
  lanes_store(to, lanes_select(t > 0.0f, value, lanes_load(to)));
}

LANES_INLINE void add_vectors(float *to, const float *from, const float *base, int stride, lanes t) {
  for (int row = 0; row < 3; row++, to += stride, from += stride, base += stride)
    store_where(to, t, lanes_load(to) + (lanes_load(from) - lanes_load(base)) * t);
}

LANES_INLINE void add_rotations(float *to, const float *from, const float *base, int stride, lanes t) {
  lanes4 b = lanes4_load(base, stride);
  lanes4 turn = lanes4_multiply((lanes4){-b.x, -b.y, -b.z, b.w}, lanes4_load(from, stride));
  lanes share = lanes_flip(t, turn.w);
  turn = (lanes4){turn.x * share, turn.y * share, turn.z * share, turn.w * share + (1.0f - t)};
  lanes4 sum = lanes4_unit(lanes4_multiply(lanes4_load(to, stride), turn));
  store_where(to, t, sum.x);
  store_where(to + stride, t, sum.y);
  store_where(to + 2 * stride, t, sum.z);
  store_where(to + 3 * stride, t, sum.w);
}

void KERNEL(add)(const poise_rows *pose, const poise_rows *other, const poise_rows *reference,
                 const float *mask, float weight) {
  int stride = pose->stride, turns = ROW_ROTATION * stride, scales = ROW_SCALE * stride;
  for (int slot = 0; slot < pose->count; slot += WIDTH) {
    lanes t = mask ? lanes_load(mask + slot) * weight : lanes_all(weight);
    if (!lanes_any(t > 0.0f)) continue;
    float *to = pose->values + slot;
    const float *from = other->values + slot, *base = reference->values + slot;
    add_vectors(to, from, base, stride, t);
    add_rotations(to + turns, from + turns, base + turns, stride, t);
    if (pose->scaling != SCALING_NONE) add_vectors(to + scales, from + scales, base + scales, stride, t);
  }
}
