/* A character's skinned meshes in mid-run, against a plain loop over cglm with its SIMD on. */
#include "bench/bench.h"

#include "base/object.h"

#include <cglm/cglm.h>
#include <string.h>

/* Both sides start from a position and a rotation in model space. */
typedef struct plain_bone {
  mat4 inverse_bind;
  vec4 position;
  versor rotation;
} plain_bone;

typedef struct scene {
  poise_object object;
  poise_pose *pose;
  const poise_mesh **meshes;
  int mesh_count, vertex_count, bone_count;
  plain_bone *bones;
  /* Ours, then cglm's. */
  poise_vertex *vertices[2];
  mat4 *matrices[2];
} scene;

static void our_vertices(void *state) {
  const scene *it = state;
  poise_vertex *out = it->vertices[0];
  for (int i = 0; i < it->mesh_count; i++) {
    poise_mesh_deform(it->meshes[i], it->pose, out, sizeof *out);
    out += poise_mesh_describe(it->meshes[i])->vertex_count;
  }
}

static void our_matrices(void *state) {
  const scene *it = state;
  poise_mesh_matrices(it->meshes[0], it->pose, it->matrices[0]);
}

static void plain_matrices(void *state) {
  const scene *it = state;
  for (int i = 0; i < it->bone_count; i++) {
    plain_bone *bone = &it->bones[i];
    mat4 joint;
    glm_quat_mat4(bone->rotation, joint);
    glm_vec4_copy(bone->position, joint[3]);
    glm_mat4_mul(joint, bone->inverse_bind, it->matrices[1][i]);
  }
}

static void plain_vertex(const poise_mesh_def *def, mat4 *matrices, int vertex, poise_vertex *out) {
  mat4 blend = GLM_MAT4_ZERO_INIT;
  for (int i = vertex * def->influences; i < (vertex + 1) * def->influences; i++) {
    if (def->weights[i] == 0) continue;
    for (int column = 0; column < 4; column++) {
      glm_vec4_muladds(matrices[def->slots[i]][column], def->weights[i], blend[column]);
    }
  }
  /* By columns: glm_mat4_mulv3 packs its vector through memory, and takes several times as long. */
  vec4 normal = GLM_VEC4_ZERO_INIT;
  for (int axis = 0; axis < 3; axis++) {
    glm_vec4_muladds(blend[axis], def->positions[3 * vertex + axis], blend[3]);
    glm_vec4_muladds(blend[axis], def->normals[3 * vertex + axis], normal);
  }
  glm_vec4_normalize(normal);
  glm_vec4_copy3(blend[3], out->position);
  glm_vec4_copy3(normal, out->normal);
  if (def->uvs) glm_vec2_copy((float *)&def->uvs[2 * vertex], out->uv);
}

/* Each subject has one skin, so one set of matrices serves all its meshes. */
static void plain_vertices(void *state) {
  const scene *it = state;
  poise_vertex *out = it->vertices[1];
  plain_matrices(state);
  for (int i = 0; i < it->mesh_count; i++) {
    const poise_mesh_def *def = poise_mesh_describe(it->meshes[i]);
    for (int vertex = 0; vertex < def->vertex_count; vertex++)
      plain_vertex(def, it->matrices[1], vertex, out++);
  }
}

static scene *create_scene(const poise_model_parts *model) {
  poise_error error;
  scene *it = bench_made(poise_object_create_like(model->skeleton, sizeof *it, &error), &error);
  it->pose = bench_made(poise_pose_create(model->skeleton, &error), &error);
  it->meshes = bench_made(ALLOCATE(it, const poise_mesh *, model->mesh_count, &error), &error);
  for (int i = 0; i < model->mesh_count; i++) {
    const poise_mesh_def *def = poise_mesh_describe(model->meshes[i]);
    if (def->influences == 0) continue;
    it->meshes[it->mesh_count++] = model->meshes[i];
    it->vertex_count += def->vertex_count;
    it->bone_count = def->bone_count;
  }
  for (int side = 0; side < 2; side++) {
    it->vertices[side] = bench_made(ALLOCATE(it, poise_vertex, it->vertex_count, &error), &error);
    it->matrices[side] = bench_made(ALLOCATE(it, mat4, it->bone_count, &error), &error);
  }
  return it;
}

static void copy_bones(scene *it) {
  poise_error error;
  it->bones = bench_made(ALLOCATE(it, plain_bone, it->bone_count, &error), &error);
  for (int i = 0; i < it->bone_count; i++) {
    const poise_bone *bone = &poise_mesh_describe(it->meshes[0])->bones[i];
    memcpy(it->bones[i].inverse_bind, bone->inverse_bind, sizeof bone->inverse_bind);
    poise_pose_position(it->pose, bone->joint, it->bones[i].position);
    it->bones[i].position[3] = 1;
    poise_pose_rotation(it->pose, bone->joint, it->bones[i].rotation);
  }
}

void bench_skinning(const bench_subject *subject) {
  scene *it = create_scene(subject->model);
  poise_pose_sample(it->pose, subject->run, 0.3f);
  copy_bones(it);

  bench_time(subject, &(bench_row){"skinning",
                                   "ns a vertex",
                                   1e9 / it->vertex_count,
                                   it,
                                   {{"poise", our_vertices}, {"cglm", plain_vertices}}});
  bench_agree("skinning", (float *)it->vertices[0], (float *)it->vertices[1], 8 * (size_t)it->vertex_count,
              1e-3f);

  bench_time(subject, &(bench_row){"skinning matrices",
                                   "ns a character",
                                   1e9,
                                   it,
                                   {{"poise", our_matrices}, {"cglm", plain_matrices}}});
  bench_agree("matrices", (float *)it->matrices[0], (float *)it->matrices[1], 16 * (size_t)it->bone_count,
              1e-5f);
  poise_release(it->pose);
  poise_release(it);
}
