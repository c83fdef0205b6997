/* bench DATA [--json] [SECTION] */
#include "bench/bench.h"

#include <stdio.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const struct section {
  const char *name;
  void (*run)(const bench_subject *subject);
} sections[] = {
#define BENCH_ENTRY(name) {#name, bench_##name},
    BENCH_SECTIONS(BENCH_ENTRY)};

static const bench_character characters[] = {
    {"kaykit-knight", "Knight.glb", "Walking_A", "Running_A", {"upperarm.r", "lowerarm.r", "wrist.r"}},
    {"quaternius-ual",
     "AnimationLibrary_Godot_Standard.gltf",
     "Walk_Loop",
     "Jog_Fwd_Loop",
     {"DEF-upper_arm.R", "DEF-forearm.R", "DEF-hand.R"}},
};

static void run_sections(const char *data, const bench_character *character, const struct section *only) {
  bench_subject *subject = subject_load(data, character);
  for (size_t i = 0; i < COUNT(sections); i++) {
    if (!only || only == &sections[i]) sections[i].run(subject);
  }
  poise_release(subject);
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
