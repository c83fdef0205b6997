#include "ik/limb.h"

/* Sines of angles. */
#define NEARLY_STRAIGHT 0.02f /* a slighter bend says little about the hinge */
#define POLE_IGNORED 0.18f    /* nearer to the target's line than this, the pole gives no side */
#define POLE_OBEYED 0.3f

/* Parts of the limb's length. */
#define ROUNDING 3e-7f
#define CLOSE_ENOUGH 1e-5f

#define FURTHEST 1e15f

enum { MOST_PASSES = 16 };

/* A triangle of the two bones, laid along the line to the target. */
typedef struct triangle {
  float distance, along, out; /* the tip's, and then the middle joint's, from the root */
  poise_shortfall shortfall;
} triangle;

static inline triangle fit_triangle(float upper, float lower, float wanted, float soft) {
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
static quad present_hinge(quad upper, quad lower, quad asked) {
  quad bend = quad_cross(upper, lower);
  float sine = quad_length(bend);
  if (sine >= NEARLY_STRAIGHT) return bend / sine;
  asked = quad_unit_or(quad_reject(asked, upper), QUAD_ZERO);
  quad hinge = asked * (NEARLY_STRAIGHT - sine) + (quad_dot(bend, asked) < 0 ? -bend : bend);
  return quad_unit_or(quad_reject(hinge, upper), quad_perpendicular(upper));
}

/* The hinge once the limb has swung from `reach` to `line`: where `asked` is short, the present one. */
static quad final_hinge(quad present, quad reach, quad line, quad asked) {
  float sine = quad_length(asked);
  if (sine >= POLE_OBEYED) return asked / sine;
  quad carried = quad_rotate(quad_unit(quad_between(quad_unit_or(reach, line), line)), present);
  carried = quad_unit_or(quad_reject(carried, line), quad_perpendicular(line));
  if (sine <= POLE_IGNORED) return carried;
  quad swing = quad_unit(quad_between_about(line, carried, asked / sine));
  return quad_rotate(quad_nlerp(QUAD_IDENTITY, swing, smoothstep(POLE_IGNORED, POLE_OBEYED, sine)), carried);
}

/* The upper bone's direction, its hinge, and the way that the lower bone bends from it. */
typedef struct bone_axes {
  quad along, hinge, inward;
} bone_axes;

static bone_axes axes_of(quad along, quad hinge) {
  return (bone_axes){along, hinge, quad_cross(hinge, along)};
}

static quad rotation_of(bone_axes axes) {
  return quad_of_quat(
      poise_axes_rotation(quad_vec3(axes.along), quad_vec3(axes.inward), quad_vec3(axes.hinge)));
}

/* Not of unit length. The short form loses its digits near half a turn. */
static quad turn_between(bone_axes from, bone_axes to) {
  quad products = from.along * to.along + from.hinge * to.hinge + from.inward * to.inward;
  float real = 1 + quad_dot(products, (quad){1, 1, 1, 1});
  if (real < 1) return quad_multiply(rotation_of(to), quad_inverse(rotation_of(from)));
  return quad_join(quad_cross(from.along, to.along) + quad_cross(from.hinge, to.hinge) +
                       quad_cross(from.inward, to.inward),
                   real);
}

/* Scaled down if need be, since the square of a far target overflows. */
static quad line_toward(quad wanted, quad fallback) {
  return quad_unit_or(quad_dot(wanted, wanted) > 1e30f ? wanted * 1e-20f : wanted, fallback);
}

static quad tip_of(poise_posing *posing, const poise_limb *limb) {
  if (vec3_largest(limb->end) == 0) return posing_position(posing, limb->tip);
  return quad_of_vec3(posing_point(posing, limb->tip, limb->end));
}

static poise_shortfall aim_one_bone(poise_posing *posing, const poise_limb *limb, vec3s target) {
  quad root = posing_position(posing, limb->root);
  quad bone = tip_of(posing, limb) - root, wanted = quad_of_vec3(target) - root;
  quad along = quad_unit_or(bone, QUAD_UP);
  poise_posing_turn_by(posing, limb->root, quad_between(along, line_toward(wanted, along)));
  return fit_triangle(quad_length(bone), 0, quad_length(wanted), 0).shortfall;
}

static poise_shortfall bend_two_bones(poise_posing *posing, const poise_limb *limb,
                                      const poise_limb_goal *goal) {
  quad tip = tip_of(posing, limb), mid = posing_position(posing, limb->mid),
       root = posing_position(posing, limb->root);
  quad wanted = quad_of_vec3(goal->target) - root;
  triangle fitted =
      fit_triangle(quad_length(mid - root), quad_length(tip - mid), quad_length(wanted), goal->soft);

  quad lower = quad_unit_or(tip - mid, QUAD_ZERO), upper = quad_unit_or(mid - root, QUAD_ZERO);
  if (quad_dot(upper, upper) == 0) upper = quad_unit_or(lower, QUAD_UP);
  quad line = line_toward(wanted, upper);
  quad asked = quad_cross(quad_unit_or(quad_of_vec3(goal->pole), QUAD_ZERO), line);
  quad hinge = present_hinge(upper, lower, asked), new_hinge = final_hinge(hinge, tip - root, line, asked);

  quad out = quad_cross(line, new_hinge) * fitted.out;
  quad new_lower = quad_unit_or(line * (fitted.distance - fitted.along) - out, line);
  bone_axes before = axes_of(upper, hinge),
            after = axes_of(quad_unit_or(line * fitted.along + out, line), new_hinge);

  /* The middle joint bends first, while the frames above it still stand. */
  quad bent =
      before.along * quad_dots(new_lower, after.along) + before.inward * quad_dots(new_lower, after.inward);
  bool in_plane = fabsf(quad_dot(lower, hinge)) <= 1e-6f && quad_dot(lower, lower) > 0;
  quad flattened = in_plane ? lower : quad_unit_or(quad_reject(lower, hinge), upper);
  quad bend = quad_between_about(hinge, flattened, bent);
  poise_posing_turn_by(posing, limb->mid,
                       in_plane ? bend : quad_multiply(bend, quad_between(lower, flattened)));
  poise_posing_turn_by(posing, limb->root, turn_between(before, after));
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

/* A limb is rigid in its parent's space, however that is squashed, so only its own scale costs more passes.
 */
static poise_shortfall solve_in_parent(poise_posing *posing, const poise_limb *limb,
                                       const poise_limb_goal *goal) {
  int parent = posing->skeleton->parent_of[limb->root];
  vec3s offset = glms_vec3_sub(goal->target, posing_frame(posing, limb->root)->position);
  mat3s into;
  if (parent == NO_SLOT || !poise_posing_enter(posing, parent, &into))
    return solve_repeatedly(posing, limb, goal);

  /* Brought nearer if need be, as a small parent would make a far target overflow. */
  offset = glms_vec3_scale(offset, FURTHEST / max_float(vec3_largest(offset), FURTHEST));
  vec3s inner_offset = glms_mat3_mulv(into, offset);
  float span = glms_vec3_norm(offset);
  poise_limb_goal inner = {
      .target = glms_vec3_add(posing_frame(posing, limb->root)->position, inner_offset),
      .pole = glms_mat3_mulv(into, goal->pole),
      .soft = span > 0 ? goal->soft * vec3_far_distance(inner_offset, VEC3_ZERO) / span : 0,
  };
  poise_shortfall shortfall = solve_repeatedly(posing, limb, &inner);
  posing_changed(posing, parent);
  return shortfall;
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
  poise_shortfall shortfall = posing->local->scaling == SCALING_ANY ? solve_in_parent(posing, limb, goal)
                                                                    : solve_once(posing, limb, goal);
  if (goal->weight >= 1) return shortfall;
  ease_back(posing, limb->root, root, goal->weight);
  if (bends) ease_back(posing, limb->mid, mid, goal->weight);
  return shortfall;
}
