#include "kernels/skin.h"

#include "kernels/lanes_vertex.h"

#include <float.h>

/* The bones of one batch, and their weights from the present lane on. */
typedef struct influences {
  int count;
  const uint8_t *bones;
  const float *weights;
} influences;

/* The registers that one row of a batch fills. */
enum { PARTS = BLOCK / WIDTH };

typedef struct moved_batch {
  lanes3 position[PARTS], normal[PARTS];
  lanes to_unit[PARTS];
} moved_batch;

LANES_INLINE lanes3 broadcast(const float column[4]) {
  return (lanes3){lanes_all(column[0]), lanes_all(column[1]), lanes_all(column[2])};
}

LANES_INLINE lanes_matrix broadcast_matrix(const skin_matrix *matrix) {
  return (lanes_matrix){broadcast(matrix->columns[0]), broadcast(matrix->columns[1]),
                        broadcast(matrix->columns[2]), broadcast(matrix->columns[3])};
}

LANES_INLINE lanes_matrix blend_matrices(const skin_matrix *palette, influences of) {
  lanes_matrix next = broadcast_matrix(&palette[of.bones[0]]);
  lanes weight = lanes_load(of.weights);
  lanes_matrix sum = {lanes3_scale(next.x, weight), lanes3_scale(next.y, weight),
                      lanes3_scale(next.z, weight), lanes3_scale(next.translation, weight)};
  for (int i = 1; i < of.count; i++) {
    next = broadcast_matrix(&palette[of.bones[i]]);
    weight = lanes_load(of.weights + i * BLOCK);
    sum = (lanes_matrix){lanes3_add_scaled(sum.x, next.x, weight), lanes3_add_scaled(sum.y, next.y, weight),
                         lanes3_add_scaled(sum.z, next.z, weight),
                         lanes3_add_scaled(sum.translation, next.translation, weight)};
  }
  return sum;
}

LANES_INLINE lanes_matrix matrix_of(const skin_matrix *palette, influences of) {
  return of.count == 1 ? broadcast_matrix(&palette[of.bones[0]]) : blend_matrices(palette, of);
}

/* Takes the first batch off the run. */
LANES_INLINE void move_batch(skin_run *run, const skin_pose *pose, moved_batch *out) {
  const skin_batch *batch = run->batches++;
  int count = *run->bone_counts++, offset_count = pose->morphs ? *run->offset_counts++ : 0;
  for (int part = 0, lane = 0; part < PARTS; part++, lane += WIDTH) {
    influences of = {count, run->bones, *run->weights + lane};
    lanes_matrix matrix = matrix_of(pose->palette, of);
    lanes_matrix normal_matrix = pose->normal_palette ? matrix_of(pose->normal_palette, of) : matrix;

    lanes3 position = lanes3_load(*batch->position + lane, BLOCK);
    lanes3 normal = lanes3_load(*batch->normal + lane, BLOCK);
    for (const skin_offsets *offsets = run->offsets; offsets < run->offsets + offset_count; offsets++) {
      if (pose->morphs[offsets->target] == 0) continue;
      lanes weight = lanes_all(pose->morphs[offsets->target]);
      position = lanes3_add_scaled(position, lanes3_load(*offsets->position + lane, BLOCK), weight);
      normal = lanes3_add_scaled(normal, lanes3_load(*offsets->normal + lane, BLOCK), weight);
    }
    normal = lanes_turn(&normal_matrix, normal);
    out->position[part] = lanes3_add(lanes_turn(&matrix, position), matrix.translation);
    out->normal[part] = normal;
  }
  run->bones += count;
  run->weights += count > 1 ? count : 0;
  run->offsets += offset_count;
}

LANES_INLINE void measure_normals(moved_batch *moved) {
  for (int part = 0; part < PARTS; part++) {
    moved->to_unit[part] = 1.0f / lanes_sqrt(lanes3_dot(moved->normal[part], moved->normal[part]) + FLT_MIN);
  }
}

LANES_INLINE void write_batch(const skin_batch *batch, const moved_batch *moved, char *vertices,
                              size_t stride) {
  for (int part = 0, lane = 0; part < PARTS; part++, lane += WIDTH) {
    lanes_store_vertices(vertices, stride, &batch->places[lane], moved->position[part],
                         lanes3_scale(moved->normal[part], moved->to_unit[part]),
                         lanes_load(&batch->uv[0][lane]), lanes_load(&batch->uv[1][lane]));
  }
}

/* From end to end, a batch is one long chain of results that wait on each other. So each turn works on three
 * batches, at different stages. */
LANES_INLINE void skin_batches(skin_run run, skin_pose pose, char *vertices, size_t stride) {
  enum { MEASURE_LAG = 2, WRITE_LAG = 4 };
  moved_batch ring[WRITE_LAG];
  const skin_batch *batches = run.batches;
  unsigned count = (unsigned)run.batch_count;
  for (unsigned i = 0; i < count + WRITE_LAG; i++) {
    if (i >= MEASURE_LAG && i < count + MEASURE_LAG) measure_normals(&ring[(i - MEASURE_LAG) % WRITE_LAG]);
    if (i >= WRITE_LAG) write_batch(&batches[i - WRITE_LAG], &ring[i % WRITE_LAG], vertices, stride);
    if (i < count) move_batch(&run, &pose, &ring[i % WRITE_LAG]);
  }
}

void KERNEL(skin)(const skin_run *run, const skin_pose *pose, char *vertices, size_t stride) {
  /* The usual case gets a loop of its own, with no morphs or second palette to crowd the registers. */
  bool plain = !pose->morphs && !pose->normal_palette;
  if (plain) {
    skin_batches(*run, (skin_pose){.palette = pose->palette}, vertices, stride);
  } else {
    skin_batches(*run, *pose, vertices, stride);
  }
}
