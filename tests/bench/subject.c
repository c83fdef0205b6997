#include "bench/bench.h"

#include "base/error.h"
#include "pose/rows.h"

#include <string.h>

static int find_clip(const poise_model_parts *model, const char *name) {
  int clip = 0;
  while (clip < model->clip_count && strcmp(poise_clip_name(model->clips[clip]), name) != 0) clip++;
  poise_error error;
  poise_report(&error, "no clip %s", name);
  bench_made(clip < model->clip_count ? &clip : NULL, &error);
  return clip;
}

static void list_joints(bench_subject *subject) {
  const poise_skeleton *skeleton = subject->model->skeleton;
  int *waiting = BENCH_ALLOCATE(int, skeleton->count + 1), count = 1;
  for (waiting[0] = POISE_NO_JOINT; count > 0;) {
    int joint = waiting[--count];
    if (joint != POISE_NO_JOINT && skeleton->joints[joint].use == POISE_JOINT_SKINNED)
      subject->joints[subject->joint_count++] = joint;
    for (int child = 0; child < skeleton->count; child++) {
      if (skeleton->joints[child].parent == joint) waiting[count++] = child;
    }
  }
  free(waiting);
}

static void list_meshes(bench_subject *subject) {
  for (int i = 0; i < subject->model->mesh_count; i++) {
    const poise_mesh_def *def = poise_mesh_describe(subject->model->meshes[i]);
    if (def->influences == 0) continue;
    subject->meshes[subject->mesh_count++] = subject->model->meshes[i];
    subject->vertex_count += def->vertex_count;
    subject->bone_count = def->bone_count;
  }
}

static void measure(bench_subject *subject, poise_pose *rest) {
  vec3s shoulder, wrist;
  poise_pose_position(rest, subject->upper, shoulder.raw);
  poise_pose_position(rest, subject->wrist, wrist.raw);
  vec3_store(glms_vec3_scale(VEC3(-0.1f, -0.4f, 0.6f), glms_vec3_distance(shoulder, wrist)), subject->reach);
  vec3_store(VEC3(-0.4f, -0.7f, -0.6f), subject->pole);
  poise_pose_matrix(rest, subject->model->skeleton->joints[subject->joints[0]].parent, subject->root);
}

bench_subject *subject_load(const char *data_folder, const bench_character *character) {
  poise_context context = poise_default_context();
  poise_error error;
  bench_subject *subject = bench_made(poise_object_create(&context, sizeof *subject, &error), &error);
  subject->name = character->name;
  snprintf(subject->path, sizeof subject->path, "%s/characters/%s/%s", data_folder, character->name,
           character->file);
  subject->model = bench_made((void *)sample_load(subject, subject->path, &subject->keys, &error), &error);
  subject->walk = find_clip(subject->model, character->walk);
  subject->run = find_clip(subject->model, character->run);

  const poise_skeleton *skeleton = subject->model->skeleton;
  subject->joints = bench_made(ALLOCATE(subject, int, skeleton->count, &error), &error);
  subject->meshes =
      bench_made(ALLOCATE(subject, const poise_mesh *, subject->model->mesh_count, &error), &error);
  list_joints(subject);
  list_meshes(subject);
  subject->upper = poise_skeleton_find(skeleton, character->arm[0]);
  subject->forearm = poise_skeleton_find(skeleton, character->arm[1]);
  subject->wrist = poise_skeleton_find(skeleton, character->arm[2]);
  poise_pose *rest = bench_made(poise_pose_create(skeleton, &error), &error);
  measure(subject, rest);
  poise_release(rest);
  return subject;
}

int subject_place_of(const bench_subject *subject, int joint) {
  int place = subject->joint_count - 1;
  while (place >= 0 && subject->joints[place] != joint) place--;
  return place;
}

bool subject_in_arm(const bench_subject *subject, int joint) {
  const poise_skeleton *skeleton = subject->model->skeleton;
  return skeleton_descends(skeleton, skeleton->slot_of[joint], skeleton->slot_of[subject->upper]);
}
