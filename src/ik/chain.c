/* FABRIK and cyclic coordinate descent. Both turn the pose's own joints, within their limits, at every move.
 *
 * Either crawls when the chain is nearly straight or nearly folded, and stands still when the target is in
 * line with a straight chain. What is wrong then is the distance from root to tip, so a pass that gains
 * little is followed by one that curls or uncurls the chain to the right span. */
#include "ik/chain.h"

#include "pose/pose.h"

#define CLOSE_ENOUGH 1e-4f /* of the chain's length */
#define GOOD_PROGRESS 0.5f /* of the miss is left after a pass */

typedef struct solving {
  poise_posing *posing;
  const poise_chain *chain;
  vec3s target;
  bool limited; /* a limit has held a joint back */
  float lengths[POISE_MAX_CHAIN_BONES];
} solving;

static vec3s place_of(const solving *now, int link) {
  return posing_frame(now->posing, now->chain->links[link].joint)->position;
}

static vec3s tip_of(const solving *now) {
  return place_of(now, now->chain->bones);
}

static versors rotation_of(const solving *now, int link) {
  return rows_rotation(now->posing->local, now->chain->links[link].joint);
}

static void set_rotation(const solving *now, int link, versors rotation) {
  rows_set_rotation(now->posing->local, now->chain->links[link].joint, rotation);
  posing_changed(now->posing, now->chain->links[link].joint);
}

static void keep_within_limit(solving *now, int link) {
  const poise_limit *limit = &now->chain->links[link].limit;
  if (limit->freedom == FREE_JOINT) return;
  versors rotation = rotation_of(now, link);
  now->limited |= poise_limit_apply(limit, &rotation);
  set_rotation(now, link, rotation);
}

/* Turns a link as far as its limit allows, and says where that takes a point that it carries. Following the
 * tip this way keeps a pass linear in the number of bones. */
static vec3s turn_link(solving *now, int link, versors turn, vec3s carried) {
  int slot = now->chain->links[link].joint;
  poise_transform before = *posing_frame(now->posing, slot);
  poise_posing_turn(now->posing, slot, turn);
  keep_within_limit(now, link);
  turn = glms_quat_mul(posing_frame(now->posing, slot)->rotation, quat_inverse(before.rotation));
  return glms_vec3_add(before.position, quat_rotate(turn, glms_vec3_sub(carried, before.position)));
}

/* Zero for a link that is no hinge. */
static vec3s hinge_of(const solving *now, int link) {
  const poise_link *own = &now->chain->links[link];
  if (own->limit.freedom != HINGE_JOINT) return VEC3_ZERO;
  const poise_transform *frame = posing_frame(now->posing, own->joint);
  vec3s axis = vec3_unit_or(glms_vec3_mul(own->limit.axis, frame->scale), own->limit.axis);
  /* A mirror reverses the sense of a turn. */
  return quat_rotate(frame->rotation, frame->scale.x < 0 ? glms_vec3_negate(axis) : axis);
}

/* Swings a point that the link carries toward a goal. */
static vec3s swing_link(solving *now, int link, vec3s carried, vec3s goal) {
  vec3s pivot = place_of(now, link), hinge = hinge_of(now, link);
  vec3s from = vec3_unit_or(vec3_reject(glms_vec3_sub(carried, pivot), hinge), VEC3_ZERO);
  vec3s to = vec3_unit_or(vec3_reject(glms_vec3_sub(goal, pivot), hinge), VEC3_ZERO);
  if (vec3_largest(from) == 0 || vec3_largest(to) == 0) return carried;
  bool hinged = vec3_largest(hinge) > 0;
  now->limited |= hinged;
  return turn_link(now, link, hinged ? quat_between_about(hinge, from, to) : quat_between(from, to), carried);
}

static void descend(solving *now) {
  vec3s tip = tip_of(now);
  for (int link = now->chain->bones - 1; link >= 0; link--) tip = swing_link(now, link, tip, now->target);
}

static void reach_both_ways(solving *now) {
  int bones = now->chain->bones;
  vec3s goals[POISE_MAX_CHAIN_BONES + 1];
  goals[bones] = now->target;
  for (int link = bones - 1; link > 0; link--) {
    vec3s back = vec3_unit_or(glms_vec3_sub(place_of(now, link), goals[link + 1]), VEC3_ZERO);
    goals[link] = vec3_add_scaled(goals[link + 1], back, now->lengths[link]);
  }
  for (int link = 0; link < bones; link++) swing_link(now, link, place_of(now, link + 1), goals[link + 1]);
}

/* Of the two turns of a hinge that give one span, the smaller, unless its limit leaves more of the other. */
static double choose_turn(const solving *now, int link, double smaller, double larger) {
  const poise_limit *limit = &now->chain->links[link].limit;
  if (limit->freedom != HINGE_JOINT) return smaller;
  double middle = ((double)limit->low + limit->high) / 2, room = limit->high - middle;
  double from = poise_limit_angle(limit, rotation_of(now, link)) - middle;
  double excess = fabs(remainder(from + smaller, 2 * PI)) - room;
  return excess > 0 && fabs(remainder(from + larger, 2 * PI)) - room < excess ? larger : smaller;
}

/* Bends one link so that the tip comes as near as it can to `span` from the root. */
static vec3s bend_link(solving *now, int link, vec3s root, vec3s tip, float span) {
  vec3s pivot = place_of(now, link), above = glms_vec3_sub(root, pivot), below = glms_vec3_sub(tip, pivot);
  vec3s axis = hinge_of(now, link), line = vec3_unit_or(below, VEC3_UP);
  if (vec3_largest(axis) == 0) {
    vec3s across = glms_vec3_cross(vec3_unit_or(above, line), line);
    axis = glms_vec3_norm2(across) > 1e-8f ? vec3_unit_or(across, across) : vec3_perpendicular(line);
  }
  vec3s a = vec3_reject(above, axis), b = vec3_reject(below, axis);
  double product = (double)glms_vec3_norm(a) * glms_vec3_norm(b), present = glms_vec3_distance(root, tip);
  if (product == 0) return tip;
  double cosine = (glms_vec3_dot(a, b) + (present * present - (double)span * span) / 2) / product;
  cosine = fmin(fmax(cosine, -1), 1);
  double angle = poise_atan2(glms_vec3_dot(glms_vec3_cross(a, b), axis), glms_vec3_dot(a, b));
  double wanted = copysign(poise_atan2(sqrt(1 - cosine * cosine), cosine), angle);
  return turn_link(now, link, quat_about(axis, choose_turn(now, link, wanted - angle, -wanted - angle)), tip);
}

/* Each link takes an even share of what is left to do, so that the curve stays smooth. */
static void fit_span(solving *now) {
  vec3s root = place_of(now, 0), tip = tip_of(now);
  float span = glms_vec3_distance(root, now->target);
  for (int link = 1; link < now->chain->bones; link++) {
    float share = 1 / (float)(now->chain->bones - link);
    tip = bend_link(now, link, root, tip, lerp(glms_vec3_distance(root, tip), span, share));
  }
  swing_link(now, 0, tip, now->target);
}

static void lay_straight(solving *now) {
  for (int link = 0; link < now->chain->bones; link++)
    swing_link(now, link, place_of(now, link + 1), now->target);
}

static void save(const solving *now, versors *rotations) {
  for (int link = 0; link < now->chain->bones; link++) rotations[link] = rotation_of(now, link);
}

/* Either method would fold such a chain flat upon itself. */
static bool straight_at_target(const solving *now, float length) {
  vec3s root = place_of(now, 0), reach = glms_vec3_sub(tip_of(now), root);
  vec3s aside = vec3_reject(glms_vec3_sub(now->target, root), vec3_unit_or(reach, VEC3_UP));
  return glms_vec3_norm(reach) > 0.99f * length && glms_vec3_norm(aside) < 0.05f * length;
}

/* A pass can lose ground, so the best pose is kept. Returns its miss. */
static float iterate(solving *now, float length) {
  versors best[POISE_MAX_CHAIN_BONES];
  save(now, best);
  float least = glms_vec3_distance(tip_of(now), now->target), miss = least;
  bool spanning = straight_at_target(now, length);
  for (int pass = 0; pass < now->chain->iterations && least > CLOSE_ENOUGH * length; pass++) {
    /* Kinks come out slowly, so a target near full stretch is best found from a straight start. */
    if (pass > 0 && pass == now->chain->iterations / 2 && !now->limited) {
      lay_straight(now);
      spanning = true;
    }
    if (spanning) {
      fit_span(now);
    } else if (now->chain->method == POISE_CCD) {
      descend(now);
    } else {
      reach_both_ways(now);
    }
    float before = miss;
    miss = glms_vec3_distance(tip_of(now), now->target);
    if (miss > before * GOOD_PROGRESS) spanning = !spanning;
    if (miss < least) save(now, best);
    least = min_float(miss, least);
  }
  for (int link = 0; link < now->chain->bones; link++) set_rotation(now, link, best[link]);
  return least;
}

static poise_shortfall solve(solving *now) {
  float length = 0, longest = 0;
  for (int link = 0; link < now->chain->bones; link++) keep_within_limit(now, link);
  now->limited = false;
  for (int link = 0; link < now->chain->bones; link++) {
    now->lengths[link] = glms_vec3_distance(place_of(now, link), place_of(now, link + 1));
    length += now->lengths[link];
    longest = max_float(longest, now->lengths[link]);
  }
  vec3s root = place_of(now, 0);
  float span = vec3_far_distance(root, now->target), enough = CLOSE_ENOUGH * length;
  /* Any further target is as good as one in the same direction whose square does not overflow. */
  if (span > 1e3f * length)
    now->target =
        vec3_add_scaled(root, vec3_direction_or(glms_vec3_sub(now->target, root), VEC3_UP), 1e3f * length);
  if (span >= length) lay_straight(now);
  if (span >= length && !now->limited) return span > length + enough ? POISE_OUT_OF_REACH : POISE_REACHED;

  if (iterate(now, length) <= enough) return POISE_REACHED;
  if (span > length) return POISE_OUT_OF_REACH;
  if (span < 2 * longest - length) return POISE_TOO_NEAR;
  return now->limited ? POISE_AT_LIMIT : POISE_OUT_OF_ITERATIONS;
}

poise_shortfall poise_chain_reach(poise_posing *posing, const poise_chain *chain, vec3s target,
                                  float weight) {
  solving now = {posing, chain, .target = target};
  versors before[POISE_MAX_CHAIN_BONES];
  save(&now, before);
  poise_shortfall shortfall = solve(&now);
  for (int link = 0; weight < 1 && link < chain->bones; link++) {
    set_rotation(&now, link,
                 weight > 0 ? quat_nlerp(before[link], rotation_of(&now, link), weight) : before[link]);
    if (weight > 0) keep_within_limit(&now, link);
  }
  return shortfall;
}

poise_reach poise_chain_solve(const poise_chain *chain, poise_pose *pose, const float target[3],
                              float weight) {
  poise_posing posing = poise_pose_posing(pose);
  poise_shortfall reason = poise_chain_reach(&posing, chain, vec3_load(target), weight);
  vec3s tip = posing_frame(&posing, chain->links[chain->bones].joint)->position;
  return (poise_reach){vec3_far_distance(tip, vec3_load(target)), reason};
}
