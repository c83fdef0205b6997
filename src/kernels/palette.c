#include "kernels/palette.h"

#include "kernels/lanes_vertex.h"

#include <float.h>

LANES_INLINE lanes gather(const poise_rows *model, int row, const int32_t *slots) {
  const float *values = rows_at(model, row, 0);
  lanes picked = {0};
  for (int i = 0; i < WIDTH; i++) picked[i] = values[slots[i]];
  return picked;
}

LANES_INLINE lanes3 gather3(const poise_rows *model, int row, const int32_t *slots) {
  return (lanes3){gather(model, row, slots), gather(model, row + 1, slots), gather(model, row + 2, slots)};
}

LANES_INLINE lanes_matrix joint_matrix(const poise_rows *model, const int32_t *slots) {
  lanes3 position = gather3(model, ROW_POSITION, slots);
  if (model->scaling == SCALING_ANY) {
    return (lanes_matrix){gather3(model, ROW_AXES, slots), gather3(model, ROW_AXES + 3, slots),
                          gather3(model, ROW_AXES + 6, slots), position};
  }
  lanes3 imaginary = gather3(model, ROW_ROTATION, slots), axes[3];
  lanes4_axes((lanes4){imaginary.x, imaginary.y, imaginary.z, gather(model, ROW_ROTATION + 3, slots)}, axes);
  lanes scale = gather(model, ROW_SCALE, slots);
  return (lanes_matrix){lanes3_scale(axes[0], scale), lanes3_scale(axes[1], scale),
                        lanes3_scale(axes[2], scale), position};
}

LANES_INLINE void store_matrices(char *to, int count, const lanes_matrix *matrix) {
  const lanes3 columns[4] = {matrix->x, matrix->y, matrix->z, matrix->translation};
  lanes by_bone[4][4];
  for (int i = 0; i < 4; i++) {
    lanes_transpose_fours(columns[i].x, columns[i].y, columns[i].z, lanes_all(i == 3 ? 1 : 0), by_bone[i]);
  }
  const size_t size = 4 * sizeof(float);
  for (int bone = 0; bone < WIDTH && bone < count; bone++) {
    for (int i = 0; i < 4; i++, to += size)
      memcpy(to, (const char *)&by_bone[i][bone % 4] + bone / 4 * size, size);
  }
}

LANES_INLINE lanes magnitude(lanes value) {
  return lanes_flip(value, value);
}

LANES_INLINE void take_notes(const lanes_matrix *matrix, int count, palette_notes *notes) {
  lanes3 x = matrix->x, y = matrix->y, z = matrix->z;
  lanes xx = lanes3_dot(x, x), yy = lanes3_dot(y, y), zz = lanes3_dot(z, z);
  lanes stretch = magnitude(yy - xx) + magnitude(zz - xx);
  lanes shear = magnitude(lanes3_dot(x, y)) + magnitude(lanes3_dot(y, z)) + magnitude(lanes3_dot(z, x));
  /* Below this, a normal is turned wrongly by no more than about 0.01 degrees. */
  notes->distorts |= lanes_any(stretch + shear > 2e-4f * xx);

  /* The inverse transpose, at the size of the matrix itself. Where angles are kept it is then that very
   * matrix, so normals do not jump when some other bone starts to stretch. */
  lanes3 across = lanes3_cross(y, z);
  lanes determinant = lanes3_dot(x, across);
  lanes factor = lanes_flip(1.0f / lanes_sqrt((xx + yy + zz) * (1.0f / 3) + FLT_MIN), determinant);
  lanes_matrix normal = {.x = lanes3_scale(across, factor),
                         .y = lanes3_scale(lanes3_cross(z, x), factor),
                         .z = lanes3_scale(lanes3_cross(x, y), factor)};
  store_matrices((char *)notes->normal_matrices, count, &normal);
  for (int i = 0; i < WIDTH && i < count; i++, notes->normal_matrices++) {
    notes->mirror_votes += determinant[i] < 0 ? 1 : -1;
  }
}

void KERNEL(palette)(const bone_block *block, const poise_rows *model, char *matrices, palette_notes *notes) {
  for (int lane = 0; lane < block->count; lane += WIDTH) {
    lanes_matrix joint = joint_matrix(model, block->slots + lane);
    lanes3 columns[4];
    for (int i = 0; i < 4; i++)
      columns[i] = lanes_turn(&joint, lanes3_load(*block->inverse_bind[i] + lane, BLOCK));
    lanes_matrix matrix = {columns[0], columns[1], columns[2], lanes3_add(columns[3], joint.translation)};
    store_matrices(matrices + lane * sizeof(skin_matrix), block->count - lane, &matrix);
    if (notes) take_notes(&matrix, block->count - lane, notes);
  }
}
