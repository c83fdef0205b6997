#include "bind/modules.h"
#include "bind/solver_types.h"
#include "ik/limb.h"

static const bind_type TWO_BONE;

static int solve(lua_State *L) {
  const poise_two_bone *solver = bind_check(L, 1, &TWO_BONE);
  bind_goal goal = bind_check_goal(L, solver->skeleton);
  return bind_push_reach(L, poise_two_bone_solve(solver, goal.pose, goal.target, goal.weight));
}

static const bind_type TWO_BONE = {"poise.two_bone", (const luaL_Reg[]){{"solve", solve}, {0}}, NULL};

static int create(lua_State *L) {
  static const char *const keys[] = {"root", "mid", "tip", "pole", "soft", NULL};
  const poise_skeleton *skeleton = bind_check(L, 1, &bind_skeleton_type);
  bind_only_keys(L, 2, "two_bone", keys);
  poise_two_bone_def def = {0};
  def.root = bind_joint_field(L, 2, "root", skeleton);
  def.mid = bind_joint_field(L, 2, "mid", skeleton);
  def.tip = bind_joint_field(L, 2, "tip", skeleton);
  bind_vector_field(L, 2, "pole", def.pole);
  (void)lua_getfield(L, 2, "soft");
  def.soft = bind_float_or(L, -1, "soft", 0);
  if (def.soft < 0) bind_expected(L, -1, "soft", "a distance of 0 or more");

  poise_error error;
  void **box = bind_box(L, &TWO_BONE);
  *box = poise_two_bone_create(skeleton, &def, &error);
  return bind_filled(L, &error);
}

void bind_open_two_bone(lua_State *L) {
  bind_define(L, &TWO_BONE);
  lua_pushcfunction(L, create);
  lua_setfield(L, -2, "two_bone");
}
