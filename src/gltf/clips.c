/* Animations as clips. */
#include "gltf/reader.h"

#include <string.h>

enum { MOST_KEYS = 1 << 24 };

/* False for a channel that moves something other than a node, which glTF says to ignore. */
static bool find_property(gltf_reader *reader, const cJSON *target, poise_property *out) {
  static const char *const paths[] = {
      [POISE_POSITION] = "translation",
      [POISE_ROTATION] = "rotation",
      [POISE_SCALE] = "scale",
      [POISE_MORPHS] = "weights",
  };
  const char *path = gltf_text(reader, target, "path");
  for (*out = POISE_POSITION; path && *out <= POISE_MORPHS; (*out)++) {
    if (strcmp(path, paths[*out]) == 0) return true;
  }
  return false;
}

/* The numbers in one key's value. */
static int width_of(const gltf_reader *reader, const poise_channel_def *channel) {
  if (channel->property == POISE_MORPHS)
    return poise_skeleton_joint(reader->skeleton, channel->joint)->morph_count;
  return channel->property == POISE_ROTATION ? 4 : 3;
}

static bool read_sampler(gltf_reader *reader, const cJSON *sampler, void *scratch,
                         poise_channel_def *channel) {
  static const char *const interpolations[] = {
      [POISE_LINEAR] = "LINEAR", [POISE_STEP] = "STEP", [POISE_CUBIC] = "CUBICSPLINE", NULL};
  int interpolation = POISE_LINEAR, width = width_of(reader, channel);
  int item_width = channel->property == POISE_MORPHS ? 1 : width;
  gltf_shape time_shape = {1, 1, .most_count = MOST_KEYS};
  gltf_shape value_shape = {item_width, item_width, .most_count = INT32_MAX / 4};
  gltf_array times, values;
  if (!gltf_choice(reader, sampler, "interpolation", interpolations, &interpolation) ||
      !gltf_require(reader, sampler, "input") || !gltf_require(reader, sampler, "output") ||
      !gltf_read_accessor(reader, sampler, "input", time_shape, scratch, &times) ||
      !gltf_read_accessor(reader, sampler, "output", value_shape, scratch, &values)) {
    return false;
  }
  long long wanted = (long long)times.count * (width / item_width) * (interpolation == POISE_CUBIC ? 3 : 1);
  if (values.count != wanted) {
    return FAIL(reader->error, "its %d times need %lld outputs, and it has %d", times.count, wanted,
                values.count);
  }
  channel->interpolation = (poise_interpolation)interpolation;
  channel->key_count = times.count;
  channel->times = times.floats;
  channel->values = values.floats;
  return true;
}

/* Leaves a channel that moves nothing with no keys. */
static bool read_channel(gltf_reader *reader, const cJSON *json, const gltf_list *samplers, void *scratch,
                         poise_channel_def *channel) {
  const cJSON *target = gltf_member(reader, json, "target");
  int sampler;
  *channel = (poise_channel_def){0};
  if (!gltf_index(reader, target, "node", &reader->nodes, &channel->joint)) return false;
  if (channel->joint == GLTF_NONE || !find_property(reader, target, &channel->property)) return true;
  if (width_of(reader, channel) == 0) return true;
  if (!gltf_required_index(reader, json, "sampler", samplers, &sampler)) return false;
  return read_sampler(reader, samplers->items[sampler], scratch, channel) ||
         gltf_within(reader, samplers, sampler);
}

bool gltf_read_animation(gltf_reader *reader, const cJSON *animation, void *scratch, poise_clip_def *def) {
  gltf_list channels, samplers;
  if (!gltf_list_of(reader, animation, "channels", scratch, &channels) ||
      !gltf_list_of(reader, animation, "samplers", scratch, &samplers)) {
    return false;
  }
  poise_channel_def *defs = ALLOCATE(scratch, poise_channel_def, channels.count, reader->error);
  if (!defs) return false;
  *def = (poise_clip_def){.name = gltf_text(reader, animation, "name"), .channels = defs, .compress = true};
  for (int i = 0; i < channels.count; i++) {
    poise_channel_def *channel = &defs[def->channel_count];
    if (!read_channel(reader, channels.items[i], &samplers, scratch, channel)) {
      return gltf_within(reader, &channels, i);
    }
    if (channel->key_count > 0) def->channel_count++;
  }
  return true;
}

static poise_clip *create_clip(gltf_reader *reader, const cJSON *animation) {
  void *scratch = poise_object_create_like(reader, sizeof(poise_object), reader->error);
  poise_clip_def def;
  bool read = scratch && gltf_read_animation(reader, animation, scratch, &def);
  poise_clip *clip = read ? poise_clip_create(reader->skeleton, &def, reader->error) : NULL;
  poise_release(scratch);
  return clip;
}

bool gltf_read_clips(gltf_reader *reader, void *model, poise_model_parts *parts) {
  const gltf_list *animations = &reader->animations;
  const poise_clip **clips = ALLOCATE(model, const poise_clip *, animations->count, reader->error);
  if (!clips) return false;
  for (int i = 0; i < animations->count; i++) {
    clips[i] = create_clip(reader, animations->items[i]);
    bool kept = clips[i] && gltf_spend(reader, poise_bytes_of(clips[i]) / sizeof(float)) &&
                poise_keep(model, clips[i], reader->error);
    poise_release(clips[i]);
    if (!kept) return gltf_within(reader, animations, i);
  }
  parts->clips = clips;
  parts->clip_count = animations->count;
  return true;
}
