#include "kernels/skin.h"

#include "kernels/lanes_vertex.h"

#include <float.h>

/* The bones of one batch, and their weights from the present lane on. */
typedef struct influences {
  int count;
  const uint8_t *bones;
  const float *weights;
} influences;

typedef struct lanes_matrix {
  lanes3 x, y, z, translation;
} lanes_matrix;

LANES_INLINE lanes3 broadcast(const float column[4]) {
  return (lanes3){lanes_all(column[0]), lanes_all(column[1]), lanes_all(column[2])};
}

LANES_INLINE lanes_matrix broadcast_matrix(const skin_matrix *matrix) {
  return (lanes_matrix){broadcast(matrix->columns[0]), broadcast(matrix->columns[1]),
                        broadcast(matrix->columns[2]), broadcast(matrix->columns[3])};
}

LANES_INLINE lanes3 add_scaled(lanes3 sum, lanes3 step, lanes amount) {
  return lanes3_add(sum, lanes3_scale(step, amount));
}

LANES_INLINE lanes_matrix blend_matrices(const skin_matrix *palette, influences of) {
  lanes_matrix next = broadcast_matrix(&palette[of.bones[0]]);
  lanes weight = lanes_load(of.weights);
  lanes_matrix sum = {lanes3_scale(next.x, weight), lanes3_scale(next.y, weight),
                      lanes3_scale(next.z, weight), lanes3_scale(next.translation, weight)};
  for (int i = 1; i < of.count; i++) {
    next = broadcast_matrix(&palette[of.bones[i]]);
    weight = lanes_load(of.weights + i * BLOCK);
    sum = (lanes_matrix){add_scaled(sum.x, next.x, weight), add_scaled(sum.y, next.y, weight),
                         add_scaled(sum.z, next.z, weight),
                         add_scaled(sum.translation, next.translation, weight)};
  }
  return sum;
}

LANES_INLINE lanes_matrix matrix_of(const skin_matrix *palette, influences of) {
  return of.count == 1 ? broadcast_matrix(&palette[of.bones[0]]) : blend_matrices(palette, of);
}

LANES_INLINE lanes3 turn(const lanes_matrix *matrix, lanes3 v) {
  return add_scaled(add_scaled(lanes3_scale(matrix->x, v.x), matrix->y, v.y), matrix->z, v.z);
}

LANES_INLINE void skin_lanes(const skin_batch *batch, const skin_offsets *offsets, int lane, influences of,
                             const skin_pose *pose, char *vertices, size_t stride) {
  lanes3 position = lanes3_load(&batch->position[0][lane], BLOCK);
  lanes3 normal = lanes3_load(&batch->normal[0][lane], BLOCK);
  for (int target = 0; target < pose->morph_count; target++) {
    if (pose->morphs[target] == 0) continue;
    lanes weight = lanes_all(pose->morphs[target]);
    position = add_scaled(position, lanes3_load(&offsets[target].position[0][lane], BLOCK), weight);
    normal = add_scaled(normal, lanes3_load(&offsets[target].normal[0][lane], BLOCK), weight);
  }

  lanes_matrix matrix = matrix_of(pose->palette, of);
  position = lanes3_add(turn(&matrix, position), matrix.translation);
  if (pose->normal_palette) matrix = matrix_of(pose->normal_palette, of);
  normal = turn(&matrix, normal);
  normal = lanes3_scale(normal, 1.0f / lanes_sqrt(lanes3_dot(normal, normal) + FLT_MIN));

  lanes_store_vertices(vertices, stride, &batch->places[lane], position, normal,
                       lanes_load(&batch->uv[0][lane]), lanes_load(&batch->uv[1][lane]));
}

LANES_INLINE void skin_batches(skin_run run, skin_pose pose, char *vertices, size_t stride) {
  for (int i = 0; i < run.batch_count; i++) {
    int count = run.bone_counts[i];
    for (int lane = 0; lane < BLOCK; lane += WIDTH) {
      influences of = {count, run.bones, *run.weights + lane};
      skin_lanes(&run.batches[i], run.offsets, lane, of, &pose, vertices, stride);
    }
    run.bones += count;
    run.weights += count > 1 ? count : 0;
    run.offsets += pose.morph_count;
  }
}

void KERNEL(skin)(const skin_run *run, const skin_pose *pose, char *vertices, size_t stride) {
  /* The usual case gets a loop of its own, with no morphs or second palette to crowd the registers. */
  bool plain = pose->morph_count == 0 && !pose->normal_palette;
  if (plain) {
    skin_batches(*run, (skin_pose){.palette = pose->palette}, vertices, stride);
  } else {
    skin_batches(*run, *pose, vertices, stride);
  }
}
