/* What all of a model's clips take up, and what packing them costs in accuracy. */
#include "bench/crowd.h"

/* Shares no factor with the keys' own rate, so that it looks at every part of a frame. */
#define LOOKS_A_SECOND 97

void bench_clips(const bench_subject *subject) {
  bench_crowd crowds[RUNTIME_COUNT];
  crowds_create(subject, CAST_ALIKE, 1, crowds);
  bench_row row = {.name = "all clips", .unit = "kB"};
  double sizes[RUNTIME_COUNT];
  for (int i = 0; i < RUNTIME_COUNT; i++) {
    row.jobs[i].name = crowds[i].runtime->name;
    sizes[i] = (double)crowds[i].runtime->clip_bytes(crowds[i].state) / 1000;
  }
  bench_figures(subject, &row, sizes);
  crowds_destroy(crowds);
  bench_figure(subject, "worst joint or vertex against the keys",
               sample_clip_error(subject->model, subject->keys, LOOKS_A_SECOND) * 1000, "mm");
}
