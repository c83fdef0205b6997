/* A third-party model as poise loads it, beside the exact keys of its clips. */
#ifndef POISE_TESTS_SAMPLE_H
#define POISE_TESTS_SAMPLE_H

#include <poise/model.h>

/* `owner` keeps the model, and `*keys`, which has a definition for each clip. */
const poise_model_parts *sample_load(void *owner, const char *path, const poise_clip_def **keys,
                                     poise_error *error);

/* The furthest that any joint or vertex of any clip lies from where its keys put it, looking `rate` times a
 * second. In the model's units. */
float sample_clip_error(const poise_model_parts *model, const poise_clip_def *keys, float rate);

#endif
