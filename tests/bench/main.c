/* bench DATA [--json] [SECTION] */
#include "bench/bench.h"

#include "base/error.h"

#include <stdio.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const struct section {
  const char *name;
  void (*run)(const bench_subject *subject);
} sections[] = {
#define BENCH_ENTRY(name) {#name, bench_##name},
    BENCH_SECTIONS(BENCH_ENTRY)};

static const struct character {
  const char *name, *file, *walk, *run;
} characters[] = {
    {"kaykit-knight", "Knight.glb", "Walking_A", "Running_A"},
    {"quaternius-ual", "AnimationLibrary_Godot_Standard.gltf", "Walk_Loop", "Jog_Fwd_Loop"},
};

static const poise_clip *find_clip(const poise_model_parts *model, const char *name) {
  for (int i = 0; i < model->clip_count; i++) {
    const char *own = poise_clip_name(model->clips[i]);
    if (own && strcmp(own, name) == 0) return model->clips[i];
  }
  poise_error error;
  poise_report(&error, "no clip %s", name);
  return bench_made(NULL, &error);
}

static void run_sections(const char *data, const struct character *character, const struct section *only) {
  char path[4096];
  snprintf(path, sizeof path, "%s/characters/%s/%s", data, character->name, character->file);
  poise_context context = poise_default_context();
  poise_error error;
  poise_model *model = bench_made(poise_model_load(&context, path, NULL, &error), &error);
  const poise_model_parts *parts = poise_model_describe(model);
  bench_subject subject = {character->name, path, parts, find_clip(parts, character->walk),
                           find_clip(parts, character->run)};
  for (size_t i = 0; i < COUNT(sections); i++) {
    if (!only || only == &sections[i]) sections[i].run(&subject);
  }
  poise_release(model);
}

static const struct section *find_section(const char *name) {
  for (size_t i = 0; i < COUNT(sections); i++) {
    if (strcmp(sections[i].name, name) == 0) return &sections[i];
  }
  return NULL;
}

static int usage(void) {
  fputs("usage: ./dev bench [--json] [SECTION]\nsections:", stderr);
  for (size_t i = 0; i < COUNT(sections); i++) fprintf(stderr, " %s", sections[i].name);
  fputs("\n", stderr);
  return 2;
}

int main(int count, char **arguments) {
  if (count < 2) return usage();
  bool json = false;
  const struct section *only = NULL;
  for (int i = 2; i < count; i++) {
    if (strcmp(arguments[i], "--json") == 0) {
      json = true;
    } else if (!only && find_section(arguments[i])) {
      only = find_section(arguments[i]);
    } else {
      return usage();
    }
  }
  for (size_t i = 0; i < COUNT(characters); i++) run_sections(arguments[1], &characters[i], only);
  bench_report(json);
  return 0;
}
