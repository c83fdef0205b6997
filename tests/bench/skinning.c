/* A character's skinned meshes after a plain frame: positions and normals into an interleaved buffer. */
#include "bench/crowd.h"

#include "math/vector.h"

/* The poses differ by as much as crowds_create allows. */
#define TOLERANCE 0.03f

static void skin(void *crowd) {
  const bench_crowd *it = crowd;
  it->runtime->skin(it->state, 0, it->output);
}

static void skin_matrices(void *crowd) {
  const bench_crowd *it = crowd;
  it->runtime->skin_matrices(it->state, 0, it->output);
}

static void check_vertices(const bench_subject *subject, const poise_vertex *ours, const bench_crowd *rival) {
  const poise_vertex *theirs = rival->output;
  for (int place = 0; place < subject->vertex_count; place++) {
    int vertex = rival->runtime->vertex_at ? rival->runtime->vertex_at(rival->state, place) : place;
    bench_agree("positions", ours[vertex].position, theirs[place].position, 3, TOLERANCE);
    /* ozz leaves a blended normal short, so only the directions are compared. */
    bench_agree("normals", ours[vertex].normal, vec3_unit_or(vec3_load(theirs[place].normal), VEC3_ZERO).raw,
                3, TOLERANCE);
  }
}

void bench_skinning(const bench_subject *subject) {
  bench_crowd crowds[RUNTIME_COUNT];
  crowds_create(subject, CAST_ALIKE, 1, crowds);
  crowds_time(subject, "skinning", "ns a vertex", subject->vertex_count, crowds, skin);
  for (int i = 1; i < RUNTIME_COUNT; i++) check_vertices(subject, crowds[0].output, &crowds[i]);

  crowds_time(subject, "skin matrices", "ns a character", 1, crowds, skin_matrices);
  for (int i = 1; i < RUNTIME_COUNT; i++)
    bench_agree("matrices", crowds[0].output, crowds[i].output, 16 * (size_t)subject->bone_count,
                2 * TOLERANCE);
  crowds_destroy(crowds);
}
