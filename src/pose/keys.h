/* Values keyed at any times, sampled exactly as glTF defines. */
#ifndef POISE_POSE_KEYS_H
#define POISE_POSE_KEYS_H

#include <poise/clip.h>

typedef struct poise_keys {
  const float *times, *values; /* as in poise_channel_def */
  int count, width;
  poise_interpolation interpolation;
  bool rotation;
} poise_keys;

static inline size_t keys_value_count(const poise_keys *keys) {
  return (size_t)keys->count * keys->width * (keys->interpolation == POISE_CUBIC ? 3 : 1);
}

/* Writes `width` floats, `stride` apart. Before the first key and after the last, they hold still. */
void poise_keys_sample(const poise_keys *keys, float time, float *out, ptrdiff_t stride);

/* The same, at the fraction `t` of the way from one key to the next. */
void poise_keys_between(const poise_keys *keys, int key, float t, float *out, ptrdiff_t stride);

/* Points `keys` at copies that `owner` owns. */
bool poise_keys_adopt(void *owner, poise_keys *keys, poise_error *error);

#endif
