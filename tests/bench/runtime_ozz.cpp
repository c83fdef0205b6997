// The same work through ozz-animation, at its best: only the skin's joints, keys reduced by its optimiser, a
// warm sampling context for each clip of each character, one blending job, and vertices sorted by their
// influences.
extern "C" {
#include "bench/runtime.h"
}

#include <algorithm>
#include <cmath>
#include <cstring>
#include <ozz/animation/offline/animation_builder.h>
#include <ozz/animation/offline/animation_optimizer.h>
#include <ozz/animation/offline/raw_animation.h>
#include <ozz/animation/offline/raw_skeleton.h>
#include <ozz/animation/offline/skeleton_builder.h>
#include <ozz/animation/runtime/animation.h>
#include <ozz/animation/runtime/blending_job.h>
#include <ozz/animation/runtime/ik_two_bone_job.h>
#include <ozz/animation/runtime/local_to_model_job.h>
#include <ozz/animation/runtime/sampling_job.h>
#include <ozz/animation/runtime/skeleton.h>
#include <ozz/base/maths/simd_quaternion.h>
#include <ozz/base/maths/soa_transform.h>
#include <ozz/geometry/runtime/skinning_job.h>
#include <vector>

namespace {

using namespace ozz::animation;
using namespace ozz::math;
using ozz::make_span;
using Pose = std::vector<SoaTransform>;

// Vertices with the same number of influences.
struct Part {
  std::vector<int> places; // in the mesh's own order
  std::vector<float> positions, normals, weights;
  std::vector<uint16_t> bones;
};

struct Crowd {
  const bench_subject *subject;
  ozz::unique_ptr<Skeleton> skeleton;
  std::vector<ozz::unique_ptr<Animation>> clips;
  Float4x4 root;
  int upper, forearm, wrist;
  SimdFloat4 elbow_axis;
  std::vector<SimdFloat4> in_arm, outside_arm;
  Pose arm_pose, sampled[2], pose;
  std::vector<SamplingJob::Context> contexts; // two a character
  std::vector<Float4x4> models;               // by character, then joint
  std::vector<int> bone_joints;
  std::vector<Float4x4> inverse_binds, palette;
  std::vector<Part> parts; // by influences, from 1

  ozz::span<Float4x4> models_of(int who) {
    return {&models[static_cast<size_t>(who) * subject->joint_count],
            static_cast<size_t>(subject->joint_count)};
  }
};

// ---- Importing ----

Float3 to_vector(const float *v) {
  return {v[0], v[1], v[2]};
}

Quaternion to_rotation(const float *q) {
  return Normalize(Quaternion(q[0], q[1], q[2], q[3]));
}

Float4x4 to_matrix(const float *m) {
  return {{simd_float4::LoadPtrU(m), simd_float4::LoadPtrU(m + 4), simd_float4::LoadPtrU(m + 8),
           simd_float4::LoadPtrU(m + 12)}};
}

const poise_joint_def &joint_at(const bench_subject *subject, int place) {
  return *poise_skeleton_joint(subject->model->skeleton, subject->joints[place]);
}

// Depth first, as ozz numbers them, so its joints are the subject's places.
offline::RawSkeleton::Joint::Children children_of(const bench_subject *subject, int parent) {
  offline::RawSkeleton::Joint::Children children;
  for (int place = 0; place < subject->joint_count; place++) {
    const poise_joint_def &joint = joint_at(subject, place);
    if (subject_place_of(subject, joint.parent) != parent) continue;
    Transform rest = {to_vector(joint.position), to_rotation(joint.rotation), to_vector(joint.scale)};
    children.push_back({children_of(subject, place), joint.name, rest});
  }
  return children;
}

template <typename Keys, typename Convert>
void import_keys(const poise_channel_def &channel, int width, Convert convert, Keys &keys) {
  keys.clear();
  for (int key = 0; key < channel.key_count; key++) {
    if (channel.interpolation == POISE_STEP && key > 0)
      keys.push_back({channel.times[key] * 0.9999f, keys.back().value});
    keys.push_back({channel.times[key], convert(channel.values + key * width)});
  }
}

ozz::unique_ptr<Animation> import_clip(const bench_subject *subject, const Skeleton &skeleton, int clip) {
  offline::RawAnimation raw, reduced;
  raw.duration = std::max(poise_clip_duration(subject->model->clips[clip]), 1e-3f);
  for (int place = 0; place < subject->joint_count; place++) {
    const poise_joint_def &joint = joint_at(subject, place);
    raw.tracks.push_back({{{0, to_vector(joint.position)}},
                          {{0, to_rotation(joint.rotation)}},
                          {{0, to_vector(joint.scale)}}});
  }
  const poise_clip_def &keys = subject->keys[clip];
  for (const poise_channel_def &channel :
       ozz::span<const poise_channel_def>(keys.channels, keys.channel_count)) {
    int place = subject_place_of(subject, channel.joint);
    if (place < 0) continue;
    offline::RawAnimation::JointTrack &track = raw.tracks[place];
    if (channel.property == POISE_POSITION) import_keys(channel, 3, to_vector, track.translations);
    if (channel.property == POISE_ROTATION) import_keys(channel, 4, to_rotation, track.rotations);
    if (channel.property == POISE_SCALE) import_keys(channel, 3, to_vector, track.scales);
  }
  offline::AnimationOptimizer()(raw, skeleton, &reduced);
  return offline::AnimationBuilder()(reduced);
}

void import_bones(Crowd &all, const poise_mesh_def &mesh) {
  for (const poise_bone &bone : ozz::span<const poise_bone>(mesh.bones, mesh.bone_count)) {
    all.bone_joints.push_back(subject_place_of(all.subject, bone.joint));
    all.inverse_binds.push_back(to_matrix(bone.inverse_bind));
  }
  all.palette.resize(mesh.bone_count);
}

void import_vertices(Crowd &all, const poise_mesh_def &mesh, int first) {
  all.parts.resize(POISE_MAX_INFLUENCES);
  for (int vertex = 0; vertex < mesh.vertex_count; vertex++) {
    const float *weights = mesh.weights + vertex * mesh.influences;
    Part &part =
        all.parts[std::count_if(weights, weights + mesh.influences, [](float w) { return w > 0; }) - 1];
    part.places.push_back(first + vertex);
    part.positions.insert(part.positions.end(), mesh.positions + 3 * vertex, mesh.positions + 3 * vertex + 3);
    part.normals.insert(part.normals.end(), mesh.normals + 3 * vertex, mesh.normals + 3 * vertex + 3);
    for (int i = 0; i < mesh.influences; i++) {
      if (weights[i] == 0) continue;
      part.weights.push_back(weights[i]);
      part.bones.push_back(mesh.slots[vertex * mesh.influences + i]);
    }
  }
}

// ---- The work ----

void sample_pose(Crowd &all, int context, int clip, float time, Pose &pose) {
  SamplingJob job;
  job.animation = all.clips[clip].get();
  job.ratio = time / job.animation->duration();
  job.context = &all.contexts[context];
  job.output = make_span(pose);
  job.Run();
}

void to_model(const Crowd &all, const Pose &pose, int from, ozz::span<Float4x4> models) {
  LocalToModelJob job;
  job.skeleton = all.skeleton.get();
  job.root = &all.root;
  job.from = from;
  job.input = make_span(pose);
  job.output = models;
  job.Run();
}

void blend(Crowd &all, float share) {
  const BlendingJob::Layer layers[] = {{1 - share, make_span(all.sampled[0]), make_span(all.outside_arm)},
                                       {share, make_span(all.sampled[1]), make_span(all.outside_arm)},
                                       {1, make_span(all.arm_pose), make_span(all.in_arm)}};
  BlendingJob job;
  job.layers = layers;
  job.rest_pose = all.skeleton->joint_rest_poses();
  job.output = make_span(all.pose);
  job.Run();
}

void turn_joint(Pose &pose, int joint, const SimdQuaternion &turn) {
  SimdFloat4 *components = &pose[joint / 4].rotation.x, rotations[4];
  Transpose4x4(components, rotations);
  rotations[joint % 4] = (SimdQuaternion{rotations[joint % 4]} * turn).xyzw;
  Transpose4x4(rotations, components);
}

void reach(Crowd &all, ozz::span<Float4x4> models) {
  SimdQuaternion swing, bend;
  IKTwoBoneJob job;
  job.target = models[all.upper].cols[3] + simd_float4::Load3PtrU(all.subject->reach);
  job.pole_vector = simd_float4::Load3PtrU(all.subject->pole);
  job.mid_axis = all.elbow_axis;
  job.start_joint = &models[all.upper];
  job.mid_joint = &models[all.forearm];
  job.end_joint = &models[all.wrist];
  job.start_joint_correction = &swing;
  job.mid_joint_correction = &bend;
  job.Run();
  turn_joint(all.pose, all.upper, swing);
  turn_joint(all.pose, all.forearm, bend);
}

void sample(void *data, int who, int clip, float time) {
  Crowd &all = *static_cast<Crowd *>(data);
  sample_pose(all, 2 * who, clip, time, all.pose);
}

void frame(void *data, int who, const bench_cue *cue) {
  Crowd &all = *static_cast<Crowd *>(data);
  prefetch(all.models_of(who).data(), all.models_of(who).size_bytes());
  for (int i = 0; i < 2; i++) sample_pose(all, 2 * who + i, cue->clips[i], cue->times[i], all.sampled[i]);
  blend(all, cue->blend);
  to_model(all, all.pose, Skeleton::kNoParent, all.models_of(who));
  reach(all, all.models_of(who));
  to_model(all, all.pose, all.upper, all.models_of(who));
}

void joint_matrix(void *data, int who, int joint, float matrix[16]) {
  Crowd &all = *static_cast<Crowd *>(data);
  std::memcpy(matrix, &all.models_of(who)[subject_place_of(all.subject, joint)], sizeof(Float4x4));
}

void skin_matrices(void *data, int who, float *matrices) {
  Crowd &all = *static_cast<Crowd *>(data);
  ozz::span<Float4x4> models = all.models_of(who);
  for (size_t i = 0; i < all.bone_joints.size(); i++)
    reinterpret_cast<Float4x4 *>(matrices)[i] = models[all.bone_joints[i]] * all.inverse_binds[i];
}

void skin(void *data, int who, poise_vertex *vertices) {
  Crowd &all = *static_cast<Crowd *>(data);
  skin_matrices(data, who, reinterpret_cast<float *>(all.palette.data()));
  ozz::geometry::SkinningJob job;
  job.joint_matrices = make_span(all.palette);
  job.in_positions_stride = job.in_normals_stride = 3 * sizeof(float);
  job.out_positions_stride = job.out_normals_stride = sizeof(poise_vertex);
  for (const Part &part : all.parts) {
    job.influences_count++;
    if (part.places.empty()) continue;
    job.vertex_count = static_cast<int>(part.places.size());
    job.joint_indices = make_span(part.bones);
    job.joint_indices_stride = job.influences_count * sizeof(uint16_t);
    job.joint_weights = make_span(part.weights);
    job.joint_weights_stride = job.influences_count * sizeof(float);
    job.in_positions = make_span(part.positions);
    job.in_normals = make_span(part.normals);
    float *end = reinterpret_cast<float *>(vertices + job.vertex_count);
    job.out_positions = {vertices->position, end};
    job.out_normals = {vertices->normal, end};
    job.Run();
    vertices += job.vertex_count;
  }
}

int vertex_at(void *data, int place) {
  for (const Part &part : static_cast<Crowd *>(data)->parts) {
    if (place < static_cast<int>(part.places.size())) return part.places[place];
    place -= static_cast<int>(part.places.size());
  }
  return -1;
}

size_t clip_bytes(void *data) {
  size_t bytes = 0;
  for (const auto &clip : static_cast<Crowd *>(data)->clips) bytes += clip->size();
  return bytes;
}

// ---- The crowd ----

void prepare_arm(Crowd &all) {
  const bench_subject *subject = all.subject;
  all.upper = subject_place_of(subject, subject->upper);
  all.forearm = subject_place_of(subject, subject->forearm);
  all.wrist = subject_place_of(subject, subject->wrist);
  std::vector<float> weights(4 * all.pose.size());
  for (int place = 0; place < subject->joint_count; place++)
    weights[place] = subject_in_arm(subject, subject->joints[place]);
  for (size_t i = 0; i < weights.size(); i += 4) {
    all.in_arm.push_back(simd_float4::LoadPtrU(&weights[i]));
    all.outside_arm.push_back(simd_float4::one() - all.in_arm.back());
  }

  sample_pose(all, 0, subject->run, 0, all.arm_pose);
  ozz::span<Float4x4> models = all.models_of(0);
  to_model(all, all.arm_pose, Skeleton::kNoParent, models);
  const Float4x4 &elbow = models[all.forearm];
  SimdFloat4 hinge =
      Cross3(models[all.upper].cols[3] - elbow.cols[3], models[all.wrist].cols[3] - elbow.cols[3]);
  all.elbow_axis = Normalize3(TransformVector(Invert(elbow), hinge));
}

void *create(const bench_subject *subject, int count) {
  Crowd &all = *new Crowd{};
  all.subject = subject;
  offline::RawSkeleton raw;
  raw.roots = children_of(subject, -1);
  all.skeleton = offline::SkeletonBuilder()(raw);
  for (int clip = 0; clip < subject->model->clip_count; clip++)
    all.clips.push_back(import_clip(subject, *all.skeleton, clip));
  all.root = to_matrix(subject->root);

  all.arm_pose = all.sampled[0] = all.sampled[1] = all.pose = Pose(all.skeleton->num_soa_joints());
  all.contexts = std::vector<SamplingJob::Context>(2 * static_cast<size_t>(count));
  for (SamplingJob::Context &context : all.contexts) context.Resize(subject->joint_count);
  all.models.resize(static_cast<size_t>(count) * subject->joint_count);
  prepare_arm(all);
  import_bones(all, *poise_mesh_describe(subject->meshes[0]));
  for (int i = 0, first = 0; i < subject->mesh_count; i++) {
    const poise_mesh_def &mesh = *poise_mesh_describe(subject->meshes[i]);
    import_vertices(all, mesh, first);
    first += mesh.vertex_count;
  }
  return &all;
}

void destroy(void *data) {
  delete static_cast<Crowd *>(data);
}

} // namespace

const bench_runtime OZZ_RUNTIME = {"ozz",        create,        destroy, sample,     frame,
                                   joint_matrix, skin_matrices, skin,    clip_bytes, vertex_at};
