/* The work that poise and its rivals are all given. Matrices are column-major. */
#ifndef POISE_TESTS_BENCH_RUNTIME_H
#define POISE_TESTS_BENCH_RUNTIME_H

#include "bench/subject.h"

/* What one character plays in one frame. */
typedef struct bench_cue {
  int clips[2];
  float times[2];
  float blend; /* the second clip's share */
} bench_cue;

/* `crowd` is what `create` returned, and `who` is one of its characters. */
typedef struct bench_runtime {
  const char *name;
  void *(*create)(const bench_subject *subject, int count);
  void (*destroy)(void *crowd);

  /* One clip into a local pose. */
  void (*sample)(void *crowd, int who, int clip, float time);
  /* The plain frame: sample two clips, blend them, lay a pose over the right arm, reach by two-bone IK, and
   * store the model transform of every skin joint. */
  void (*frame)(void *crowd, int who, const bench_cue *cue);

  /* These read what the character's last frame stored. */
  void (*joint_matrix)(void *crowd, int who, int joint, float matrix[16]);
  void (*skin_matrices)(void *crowd, int who, float *matrices);
  void (*skin)(void *crowd, int who, poise_vertex *vertices);

  size_t (*clip_bytes)(void *crowd);
  /* Which vertex `skin` writes at `place`. NULL if it keeps the meshes' own order. */
  int (*vertex_at)(void *crowd, int place);
} bench_runtime;

extern const bench_runtime POISE_RUNTIME, CGLM_RUNTIME, OZZ_RUNTIME;

#endif
