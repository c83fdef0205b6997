/* The same work done joint by joint, as an engine would with cglm alone: its SIMD paths on, a remembered key
 * for each channel, still channels reduced to one key, and nlerp. */
#include "bench/bench.h"
#include "bench/runtime.h"

#include <cglm/cglm.h>
#include <string.h>

enum { PROPERTIES = 3 };

/* Indexed by poise_property. */
typedef vec4 transform[PROPERTIES];
typedef poise_channel_def channels[PROPERTIES];
typedef int cursors[PROPERTIES];

typedef struct crowd {
  mat4 root;
  const bench_subject *subject;
  const poise_mesh_def *mesh;
  int joint_count, upper, forearm, wrist,
      arm_end; /* places in the subject's joints, as are all others here */
  int *parents, *bone_joints;
  transform *rest, *arm_pose, *pose, *spare;
  channels *clips;  /* by clip, then joint */
  cursors *cursors; /* by character, then its two clips, then joint */
  mat4 *palette;
  mat4 *models; /* by character, then joint */
} crowd;

static int width_of(poise_property property) {
  return property == POISE_ROTATION ? 4 : 3;
}

static void load_key(const poise_channel_def *channel, int key, vec4 out) {
  const float *from = channel->values + key * width_of(channel->property);
  glm_vec4_copy((vec4){from[0], from[1], from[2], channel->property == POISE_ROTATION ? from[3] : 0}, out);
}

static void nlerp(versor from, versor to, float t, versor out) {
  versor near;
  glm_vec4_scale(to, glm_quat_dot(from, to) < 0 ? -1 : 1, near);
  glm_vec4_lerp(from, near, t, out);
  glm_quat_normalize(out);
}

static void mix(poise_property property, vec4 from, vec4 to, float t, vec4 out) {
  if (property == POISE_ROTATION) {
    nlerp(from, to, t, out);
  } else {
    glm_vec4_lerp(from, to, t, out);
  }
}

static void sample_channel(const poise_channel_def *channel, int *cursor, float time, vec4 out) {
  int key = *cursor < channel->key_count && channel->times[*cursor] <= time ? *cursor : 0;
  while (key + 1 < channel->key_count && channel->times[key + 1] <= time) key++;
  *cursor = key;
  load_key(channel, key, out);
  if (key + 1 == channel->key_count || channel->interpolation == POISE_STEP) return;
  vec4 next;
  load_key(channel, key + 1, next);
  mix(channel->property, out, next, glm_percentc(channel->times[key], channel->times[key + 1], time), out);
}

static void sample_pose(crowd *all, int layer, int clip, float time, transform *pose) {
  for (int joint = 0; joint < all->joint_count; joint++) {
    const poise_channel_def *channel = all->clips[clip * all->joint_count + joint];
    int *cursor = all->cursors[layer * all->joint_count + joint];
    for (int i = 0; i < PROPERTIES; i++) {
      if (channel[i].key_count > 0) {
        sample_channel(&channel[i], &cursor[i], time, pose[joint][i]);
      } else {
        glm_vec4_copy(all->rest[joint][i], pose[joint][i]);
      }
    }
  }
}

static void sample(void *data, int who, int clip, float time) {
  crowd *all = data;
  sample_pose(all, 2 * who, clip, time, all->pose);
}

static void to_model(crowd *all, int first, int end, mat4 *models) {
  for (int joint = first; joint < end; joint++) {
    mat4 local;
    glm_quat_mat4(all->pose[joint][POISE_ROTATION], local);
    glm_scale(local, all->pose[joint][POISE_SCALE]);
    glm_vec3_copy(all->pose[joint][POISE_POSITION], local[3]);
    glm_mul(all->parents[joint] < 0 ? all->root : models[all->parents[joint]], local, models[joint]);
  }
}

/* The rotation that takes X to `along` and Y to `hinge`. */
static void bone_frame(vec3 along, vec3 hinge, versor out) {
  mat3 axes;
  glm_normalize_to(along, axes[0]);
  glm_vec3_copy(hinge, axes[1]);
  glm_cross(axes[0], hinge, axes[2]);
  glm_mat3_quat(axes, out);
}

/* Turns a joint by a rotation in model space. */
static void turn_joint(mat4 model, versor turn, versor rotation) {
  versor own = {glm_dot(model[0], turn), glm_dot(model[1], turn), glm_dot(model[2], turn),
                turn[3] * glm_vec3_norm(model[0])};
  versor turned;
  glm_quat_mul(rotation, own, turned);
  glm_quat_normalize_to(turned, rotation);
}

static void reach(crowd *all, mat4 *models) {
  vec3 upper, lower, line, hinge, new_hinge, out, new_upper, new_lower, pole;
  glm_vec3_sub(models[all->forearm][3], models[all->upper][3], upper);
  glm_vec3_sub(models[all->wrist][3], models[all->forearm][3], lower);
  memcpy(line, all->subject->reach, sizeof line);
  memcpy(pole, all->subject->pole, sizeof pole);
  float distance = glm_vec3_norm(line);
  float along = (distance + (glm_vec3_norm2(upper) - glm_vec3_norm2(lower)) / distance) / 2;
  glm_normalize(line);
  glm_vec3_crossn(upper, lower, hinge);
  glm_vec3_crossn(pole, line, new_hinge);
  glm_cross(line, new_hinge, out);
  glm_vec3_scale(out, sqrtf(glm_vec3_norm2(upper) - along * along), new_upper);
  glm_vec3_muladds(line, along, new_upper);
  glm_vec3_scale(line, distance, new_lower);
  glm_vec3_sub(new_lower, new_upper, new_lower);

  versor from, to, swing, back, bend;
  bone_frame(upper, hinge, from);
  bone_frame(new_upper, new_hinge, to);
  glm_quat_conjugate(from, from);
  glm_quat_mul(to, from, swing);
  glm_quat_conjugate(swing, back);
  glm_quat_rotatev(back, new_lower, new_lower);
  glm_normalize(lower);
  glm_normalize(new_lower);
  glm_quat_from_vecs(lower, new_lower, bend);
  turn_joint(models[all->forearm], bend, all->pose[all->forearm][POISE_ROTATION]);
  turn_joint(models[all->upper], swing, all->pose[all->upper][POISE_ROTATION]);
}

static void frame(void *data, int who, const bench_cue *cue) {
  crowd *all = data;
  sample_pose(all, 2 * who, cue->clips[0], cue->times[0], all->pose);
  sample_pose(all, 2 * who + 1, cue->clips[1], cue->times[1], all->spare);
  for (int joint = 0; joint < all->joint_count; joint++) {
    for (int i = 0; i < PROPERTIES; i++)
      mix(i, all->pose[joint][i], all->spare[joint][i], cue->blend, all->pose[joint][i]);
  }
  memcpy(all->pose + all->upper, all->arm_pose + all->upper, (all->arm_end - all->upper) * sizeof(transform));
  mat4 *models = all->models + who * all->joint_count;
  to_model(all, 0, all->joint_count, models);
  reach(all, models);
  to_model(all, all->upper, all->arm_end, models);
}

static void joint_matrix(void *data, int who, int joint, float matrix[16]) {
  const crowd *all = data;
  memcpy(matrix, all->models[who * all->joint_count + subject_place_of(all->subject, joint)], sizeof(mat4));
}

static void skin_matrices(void *data, int who, float *matrices) {
  crowd *all = data;
  for (int i = 0; i < all->mesh->bone_count; i++) {
    mat4 inverse_bind;
    memcpy(inverse_bind, all->mesh->bones[i].inverse_bind, sizeof inverse_bind);
    glm_mul(all->models[who * all->joint_count + all->bone_joints[i]], inverse_bind, ((mat4 *)matrices)[i]);
  }
}

static void skin_mesh(const poise_mesh_def *mesh, mat4 *palette, poise_vertex *vertices) {
  for (int i = 0; i < mesh->vertex_count; i++) {
    mat4 sum = GLM_MAT4_ZERO_INIT;
    for (int at = i * mesh->influences; at < (i + 1) * mesh->influences; at++) {
      if (mesh->weights[at] == 0) continue;
      for (int column = 0; column < 4; column++)
        glm_vec4_muladds(palette[mesh->slots[at]][column], mesh->weights[at], sum[column]);
    }
    vec4 normal = {0};
    for (int axis = 0; axis < 3; axis++) {
      glm_vec4_muladds(sum[axis], mesh->positions[3 * i + axis], sum[3]);
      glm_vec4_muladds(sum[axis], mesh->normals[3 * i + axis], normal);
    }
    glm_vec3(sum[3], vertices[i].position);
    glm_normalize_to(normal, vertices[i].normal);
  }
}

static void skin(void *data, int who, poise_vertex *vertices) {
  crowd *all = data;
  skin_matrices(all, who, all->palette[0][0]);
  for (int i = 0; i < all->subject->mesh_count; i++) {
    const poise_mesh_def *mesh = poise_mesh_describe(all->subject->meshes[i]);
    skin_mesh(mesh, all->palette, vertices);
    vertices += mesh->vertex_count;
  }
}

static size_t clip_bytes(void *data) {
  const crowd *all = data;
  size_t floats = 0;
  for (int i = 0; i < all->subject->model->clip_count * all->joint_count; i++) {
    for (int j = 0; j < PROPERTIES; j++) floats += (size_t)all->clips[i][j].key_count * (1 + width_of(j));
  }
  return floats * sizeof(float);
}

static bool is_still(const poise_channel_def *channel) {
  int width = width_of(channel->property);
  for (int i = width; i < channel->key_count * width; i++) {
    if (fabsf(channel->values[i] - channel->values[i % width]) > 1e-6f) return false;
  }
  return true;
}

static void read_clips(crowd *all) {
  const bench_subject *subject = all->subject;
  all->clips = BENCH_ALLOCATE(channels, subject->model->clip_count * all->joint_count);
  for (int clip = 0; clip < subject->model->clip_count; clip++) {
    for (int i = 0; i < subject->keys[clip].channel_count; i++) {
      poise_channel_def channel = subject->keys[clip].channels[i];
      int joint = subject_place_of(all->subject, channel.joint);
      if (joint < 0 || channel.property == POISE_MORPHS) continue;
      if (is_still(&channel)) channel.key_count = 1;
      all->clips[clip * all->joint_count + joint][channel.property] = channel;
    }
  }
}

static void read_joints(crowd *all) {
  const bench_subject *subject = all->subject;
  all->parents = BENCH_ALLOCATE(int, all->joint_count + all->mesh->bone_count);
  all->bone_joints = all->parents + all->joint_count;
  for (int i = 0; i < all->joint_count; i++) {
    const poise_joint_def *joint = poise_skeleton_joint(subject->model->skeleton, subject->joints[i]);
    all->parents[i] = subject_place_of(subject, joint->parent);
    memcpy(all->rest[i][POISE_POSITION], joint->position, sizeof joint->position);
    memcpy(all->rest[i][POISE_ROTATION], joint->rotation, sizeof joint->rotation);
    memcpy(all->rest[i][POISE_SCALE], joint->scale, sizeof joint->scale);
    if (subject_in_arm(subject, subject->joints[i])) all->arm_end = i + 1;
  }
  for (int i = 0; i < all->mesh->bone_count; i++)
    all->bone_joints[i] = subject_place_of(subject, all->mesh->bones[i].joint);
}

static void *create(const bench_subject *subject, int count) {
  int joints = subject->joint_count;
  crowd *all = BENCH_ALLOCATE(crowd, 1);
  *all = (crowd){
      .subject = subject,
      .mesh = poise_mesh_describe(subject->meshes[0]),
      .joint_count = joints,
      .upper = subject_place_of(subject, subject->upper),
      .forearm = subject_place_of(subject, subject->forearm),
      .wrist = subject_place_of(subject, subject->wrist),
      .rest = BENCH_ALLOCATE(transform, 4 * joints),
      .cursors = BENCH_ALLOCATE(cursors, 2 * count * joints),
      .models = BENCH_ALLOCATE(mat4, count * joints),
  };
  all->palette = BENCH_ALLOCATE(mat4, all->mesh->bone_count);
  all->arm_pose = all->rest + joints;
  all->pose = all->arm_pose + joints;
  all->spare = all->pose + joints;
  memcpy(all->root, subject->root, sizeof all->root);
  read_joints(all);
  read_clips(all);
  sample_pose(all, 0, subject->run, 0, all->arm_pose);
  return all;
}

static void destroy(void *data) {
  crowd *all = data;
  void *blocks[] = {all->parents, all->rest, all->clips, all->cursors, all->palette, all->models, all};
  for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) free(blocks[i]);
}

const bench_runtime CGLM_RUNTIME = {"cglm",       create,        destroy, sample,     frame,
                                    joint_matrix, skin_matrices, skin,    clip_bytes, NULL};
