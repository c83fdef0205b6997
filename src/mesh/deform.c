/* From a pose to skinning matrices, and through the kernel to vertices. */
#include "mesh/mesh.h"

#include "math/vector.h"

#include <string.h>

static skin_matrix bone_matrix(const poise_bone *bone, poise_pose *pose) {
  float joint[16];
  poise_pose_matrix(pose, bone->joint, joint);
  skin_matrix product;
  for (int column = 0; column < 4; column++) {
    const float *bind = &bone->inverse_bind[4 * column];
    for (int row = 0; row < 4; row++) {
      product.columns[column][row] = (joint[row] * bind[0] + joint[4 + row] * bind[1]) +
                                     (joint[8 + row] * bind[2] + joint[12 + row] * bind[3]);
    }
  }
  return product;
}

void poise_mesh_matrices(const poise_mesh *mesh, poise_pose *pose, void *matrices) {
  for (int i = 0; i < mesh->def.bone_count; i++) {
    skin_matrix matrix = bone_matrix(&mesh->def.bones[i], pose);
    memcpy((char *)matrices + i * sizeof matrix, &matrix, sizeof matrix);
  }
}

typedef struct axes {
  vec3s x, y, z;
} axes;

static axes axes_of(const skin_matrix *matrix) {
  return (axes){vec3_load(matrix->columns[0]), vec3_load(matrix->columns[1]), vec3_load(matrix->columns[2])};
}

static bool mirrors(axes of) {
  return glms_vec3_dot(glms_vec3_cross(of.x, of.y), of.z) < 0;
}

/* True if the matrix would turn a normal wrongly by no more than about 0.01 degrees. */
static bool keeps_angles(axes of) {
  float squared = glms_vec3_norm2(of.x);
  float stretch = fabsf(glms_vec3_norm2(of.y) - squared) + fabsf(glms_vec3_norm2(of.z) - squared);
  float shear =
      fabsf(glms_vec3_dot(of.x, of.y)) + fabsf(glms_vec3_dot(of.y, of.z)) + fabsf(glms_vec3_dot(of.z, of.x));
  return stretch + shear <= 2e-4f * squared;
}

/* The inverse transpose, at the size of the matrix itself. It is then that very matrix if angles are kept,
 * so normals do not jump when some bone starts to stretch. */
static skin_matrix normal_matrix(axes of) {
  float size = sqrtf((glms_vec3_norm2(of.x) + glms_vec3_norm2(of.y) + glms_vec3_norm2(of.z)) / 3 + FLT_MIN);
  float factor = (mirrors(of) ? -1.0f : 1.0f) / size;
  skin_matrix matrix = {0};
  vec3_store(glms_vec3_scale(glms_vec3_cross(of.y, of.z), factor), matrix.columns[0]);
  vec3_store(glms_vec3_scale(glms_vec3_cross(of.z, of.x), factor), matrix.columns[1]);
  vec3_store(glms_vec3_scale(glms_vec3_cross(of.x, of.y), factor), matrix.columns[2]);
  return matrix;
}

/* Returns how many more of its bones mirror than do not. */
static int deform_section(const poise_mesh *mesh, const mesh_section *section, poise_pose *pose,
                          void *vertices, size_t stride) {
  skin_matrix palette[PALETTE_SIZE], normal_palette[PALETTE_SIZE];
  skin_pose posed = {.palette = palette, .morph_count = mesh->def.morph_count};
  if (posed.morph_count > 0) posed.morphs = poise_pose_morphs(pose, mesh->def.joint);

  int votes = 0;
  for (int i = 0; i < section->palette_count; i++) {
    palette[i] = bone_matrix(&mesh->def.bones[section->palette[i]], pose);
    votes += mirrors(axes_of(&palette[i])) ? 1 : -1;
    if (!keeps_angles(axes_of(&palette[i]))) posed.normal_palette = normal_palette;
  }
  for (int i = 0; posed.normal_palette && i < section->palette_count; i++) {
    normal_palette[i] = normal_matrix(axes_of(&palette[i]));
  }
  CHOOSE_KERNEL(poise_isa_of(mesh), skin)(&section->run, &posed, vertices, stride);
  return votes;
}

bool poise_mesh_deform(const poise_mesh *mesh, poise_pose *pose, void *vertices, size_t stride) {
  int votes = 0;
  for (int i = 0; i < mesh->section_count; i++) {
    votes += deform_section(mesh, &mesh->sections[i], pose, vertices, stride);
  }
  return votes > 0;
}
