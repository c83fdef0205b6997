#include "ik/limb.h"

/* Sines of angles. */
#define NEARLY_STRAIGHT 0.02f /* a slighter bend says little about the hinge */
#define POLE_IGNORED 0.18f    /* nearer to the target's line than this, the pole gives no side */
#define POLE_OBEYED 0.3f

/* Parts of the limb's length. */
#define ROUNDING 3e-7f
#define CLOSE_ENOUGH 1e-5f

enum { MOST_PASSES = 16 };

/* A triangle of the two bones, laid along the line to the target. */
typedef struct triangle {
  float distance, along, out; /* the tip's, and then the middle joint's, from the root */
  poise_shortfall shortfall;
} triangle;

static triangle fit_triangle(float upper, float lower, float wanted, float soft) {
  float longest = upper + lower, shortest = fabsf(upper - lower), distance = min_float(wanted, longest);
  soft = min_float(soft, longest - shortest);
  if (soft > 0 && wanted > longest - soft)
    distance = longest - soft * (float)poise_exp((longest - soft - wanted) / soft);
  distance = max_float(distance, shortest);

  triangle fitted = {.distance = distance, .out = upper, .shortfall = POISE_REACHED};
  if (wanted > distance + CLOSE_ENOUGH * longest) fitted.shortfall = POISE_OUT_OF_REACH;
  if (wanted < distance - CLOSE_ENOUGH * longest) fitted.shortfall = POISE_TOO_NEAR;
  if (distance <= ROUNDING * longest) return fitted;

  /* Heron's formula, as the cosine rule loses half its digits at full reach and full fold. */
  float spare = longest - distance, unfolded = distance - shortest;
  bool flat = min_float(spare, unfolded) <= ROUNDING * longest;
  fitted.out =
      flat ? 0
           : sqrtf(spare * (longest + distance)) * sqrtf(unfolded * (distance + shortest)) / (2 * distance);
  fitted.along = (distance + (upper - lower) * longest / distance) / 2;
  return fitted;
}

/* The axis that the limb is bent about now. As it straightens, the axis that the pole asks for takes over. */
static vec3s present_hinge(vec3s upper, vec3s lower, vec3s asked) {
  vec3s bend = glms_vec3_cross(upper, lower);
  float sine = glms_vec3_norm(bend);
  if (sine >= NEARLY_STRAIGHT) return glms_vec3_scale(bend, 1 / sine);
  asked = vec3_unit_or(vec3_reject(asked, upper), VEC3_ZERO);
  vec3s hinge = vec3_add_scaled(glms_vec3_scale(asked, NEARLY_STRAIGHT - sine), bend,
                                glms_vec3_dot(bend, asked) < 0 ? -1 : 1);
  return vec3_unit_or(vec3_reject(hinge, upper), vec3_perpendicular(upper));
}

/* The hinge once the limb has swung from `reach` to `line`: where `asked` is short, the present one. */
static vec3s final_hinge(vec3s present, vec3s reach, vec3s line, vec3s asked) {
  float sine = glms_vec3_norm(asked);
  if (sine >= POLE_OBEYED) return glms_vec3_scale(asked, 1 / sine);
  vec3s carried = quat_rotate(quat_between(vec3_unit_or(reach, line), line), present);
  carried = vec3_unit_or(vec3_reject(carried, line), vec3_perpendicular(line));
  if (sine <= POLE_IGNORED) return carried;
  versors swing = quat_between_about(line, carried, glms_vec3_scale(asked, 1 / sine));
  return quat_rotate(quat_nlerp(QUAT_IDENTITY, swing, smoothstep(POLE_IGNORED, POLE_OBEYED, sine)), carried);
}

static versors bone_frame(vec3s along, vec3s hinge) {
  return poise_axes_rotation(along, hinge, glms_vec3_cross(along, hinge));
}

/* Scaled down first, since the square of a far target overflows. */
static vec3s line_toward(vec3s wanted, vec3s fallback) {
  float largest = vec3_largest(wanted);
  return vec3_unit_or(largest > 1e15f ? glms_vec3_scale(wanted, 1 / largest) : wanted, fallback);
}

static poise_shortfall aim_one_bone(poise_posing *posing, const poise_limb *limb, vec3s target) {
  vec3s root = posing_frame(posing, limb->root)->position;
  vec3s bone = glms_vec3_sub(posing_point(posing, limb->tip, limb->end), root),
        wanted = glms_vec3_sub(target, root);
  vec3s along = vec3_unit_or(bone, VEC3_UP);
  poise_posing_turn(posing, limb->root, quat_between(along, line_toward(wanted, along)));
  return fit_triangle(glms_vec3_norm(bone), 0, glms_vec3_norm(wanted), 0).shortfall;
}

static poise_shortfall bend_two_bones(poise_posing *posing, const poise_limb *limb,
                                      const poise_limb_goal *goal) {
  vec3s tip = posing_point(posing, limb->tip, limb->end);
  vec3s mid = posing_frame(posing, limb->mid)->position, root = posing_frame(posing, limb->root)->position;
  vec3s wanted = glms_vec3_sub(goal->target, root);
  triangle fitted = fit_triangle(glms_vec3_distance(mid, root), glms_vec3_distance(tip, mid),
                                 glms_vec3_norm(wanted), goal->soft);

  vec3s lower = vec3_unit_or(glms_vec3_sub(tip, mid), VEC3_ZERO);
  vec3s upper = vec3_unit_or(glms_vec3_sub(mid, root), VEC3_UP), line = line_toward(wanted, upper);
  vec3s asked = glms_vec3_cross(vec3_unit_or(goal->pole, VEC3_ZERO), line);
  vec3s hinge = present_hinge(upper, lower, asked);
  vec3s new_hinge = final_hinge(hinge, glms_vec3_sub(tip, root), line, asked);

  vec3s out = glms_vec3_scale(glms_vec3_cross(line, new_hinge), fitted.out);
  vec3s new_upper = vec3_unit_or(vec3_add_scaled(out, line, fitted.along), line);
  vec3s new_lower =
      vec3_unit_or(glms_vec3_sub(glms_vec3_scale(line, fitted.distance - fitted.along), out), line);
  versors swing = glms_quat_mul(bone_frame(new_upper, new_hinge), quat_inverse(bone_frame(upper, hinge)));

  /* The middle joint bends first, while the frames above it still stand. */
  vec3s in_plane = vec3_unit_or(vec3_reject(lower, hinge), upper);
  versors bend = quat_between_about(hinge, in_plane, quat_rotate(quat_inverse(swing), new_lower));
  if (fabsf(glms_vec3_dot(lower, hinge)) > 1e-6f) bend = glms_quat_mul(bend, quat_between(lower, in_plane));
  poise_posing_turn(posing, limb->mid, bend);
  poise_posing_turn(posing, limb->root, swing);
  return fitted.shortfall;
}

static poise_shortfall solve_once(poise_posing *posing, const poise_limb *limb, const poise_limb_goal *goal) {
  return limb->mid == NO_SLOT ? aim_one_bone(posing, limb, goal->target) : bend_two_bones(posing, limb, goal);
}

/* Under uneven scale a bone changes as it turns, so one pass is not exact. */
static poise_shortfall solve_repeatedly(poise_posing *posing, const poise_limb *limb,
                                        const poise_limb_goal *goal) {
  float span = glms_vec3_distance(goal->target, posing_frame(posing, limb->root)->position);
  vec3s before = posing_point(posing, limb->tip, limb->end);
  for (int pass = 0; pass < MOST_PASSES; pass++) {
    poise_shortfall shortfall = solve_once(posing, limb, goal);
    vec3s tip = posing_point(posing, limb->tip, limb->end);
    if (glms_vec3_distance(tip, shortfall == POISE_REACHED ? goal->target : before) <= CLOSE_ENOUGH * span)
      return shortfall;
    before = tip;
  }
  return POISE_OUT_OF_ITERATIONS;
}

static void ease_back(poise_posing *posing, int slot, versors before, float weight) {
  rows_set_rotation(posing->local, slot,
                    weight > 0 ? quat_nlerp(before, rows_rotation(posing->local, slot), weight) : before);
  posing_changed(posing, slot);
}

poise_shortfall poise_limb_solve(poise_posing *posing, const poise_limb *limb, const poise_limb_goal *goal) {
  bool bends = limb->mid != NO_SLOT;
  versors root = rows_rotation(posing->local, limb->root),
          mid = bends ? rows_rotation(posing->local, limb->mid) : root;
  poise_shortfall shortfall = posing->local->scaling == SCALING_ANY ? solve_repeatedly(posing, limb, goal)
                                                                    : solve_once(posing, limb, goal);
  if (goal->weight >= 1) return shortfall;
  ease_back(posing, limb->root, root, goal->weight);
  if (bends) ease_back(posing, limb->mid, mid, goal->weight);
  return shortfall;
}
