/* A third-party character, and what the benchmarks need to know of it. Joints are its glTF nodes. */
#ifndef POISE_TESTS_BENCH_SUBJECT_H
#define POISE_TESTS_BENCH_SUBJECT_H

#include "base/object.h"
#include "support/sample.h"

typedef struct bench_character {
  const char *name, *file, *walk, *run;
  const char *arm[3];
} bench_character;

typedef struct bench_subject {
  poise_object object;
  const char *name;
  char path[4096];
  const poise_model_parts *model;
  const poise_clip_def *keys; /* for each clip */
  int walk, run;              /* clips; the run's first frame is also the pose that is laid over the arm */

  const poise_mesh **meshes; /* those that are skinned, all by the same bones */
  int mesh_count, vertex_count, bone_count;
  int *joints, joint_count; /* the skin's, depth first */
  float root[16];           /* the model matrix of what they hang from, which no clip moves */

  int upper, forearm, wrist;
  float reach[3], pole[3]; /* from the shoulder to the wrist's target, and the way that the elbow bends */
} bench_subject;

/* Release it when done. */
bench_subject *subject_load(const char *data_folder, const bench_character *character);

/* A joint's place in `joints`, or -1. */
int subject_place_of(const bench_subject *subject, int joint);

bool subject_in_arm(const bench_subject *subject, int joint);

#endif
