/* One character's walk into a local pose. The frames that crowds_create checks are sampled the same way. */
#include "bench/crowd.h"

#include "support/support.h"

enum { SAMPLES = 1000 };

static void forward(void *crowd) {
  const bench_crowd *it = crowd;
  for (int i = 0; i < SAMPLES; i++) {
    const bench_cue *cue = crowd_advance(it, 0);
    it->runtime->sample(it->state, 0, cue->clips[0], cue->times[0]);
  }
}

static void at_random(void *crowd) {
  const bench_crowd *it = crowd;
  test_dice dice = {1};
  for (int i = 0; i < SAMPLES; i++)
    it->runtime->sample(it->state, 0, it->parts->cue.clips[0],
                        (float)dice_between(&dice, 0, it->parts->durations[0]));
}

void bench_sampling(const bench_subject *subject) {
  bench_crowd crowds[RUNTIME_COUNT];
  crowds_create(subject, CAST_ALIKE, 1, crowds);
  crowds_time(subject, "sampling forward", "ns a clip", SAMPLES, crowds, forward);
  crowds_time(subject, "sampling at random times", "ns a clip", SAMPLES, crowds, at_random);
  crowds_destroy(crowds);
}
