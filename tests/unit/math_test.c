#include "support/unit.h"

#include "math/spring.h"
#include "math/transform.h"

static versors random_rotation(test_dice *dice) {
  versors q;
  for (int i = 0; i < 4; i++) q.raw[i] = (float)dice_between(dice, -1, 1);
  return quat_unit(q);
}

TEST(trigonometry_and_exp_match_libm) {
  test_dice dice = {1};
  for (int i = 0; i < 100000; i++) {
    double x = dice_between(&dice, -1000, 1000), y = dice_between(&dice, -1000, 1000);
    assert_near(poise_sincos(x).sin, sin(x), 1e-12);
    assert_near(poise_sincos(x).cos, cos(x), 1e-12);
    assert_near(poise_atan2(y, x), atan2(y, x), 1e-12);
    assert_near(poise_exp(x / 2) / exp(x / 2), 1, 1e-12);
  }
}

TEST(slerp_from_a_rotation_to_its_negative_stays_put) {
  versors q = quat_about(VEC3_UP, 1);
  assert_near(fabsf(glms_quat_dot(quat_slerp(q, quat_scale(q, -1), 0.5f), q)), 1, 1e-6);
}

TEST(the_turn_between_vectors_holds_for_tiny_and_half_turns) {
  const double angles[] = {0, 1e-5, 1e-3, 1, PI - 1e-3, PI - 1e-5, PI};
  for (size_t i = 0; i < sizeof angles / sizeof *angles; i++) {
    vec3s from = VEC3(1, 0, 0), to = VEC3((float)cos(angles[i]), 0, (float)sin(angles[i]));
    assert_near(glms_vec3_distance(quat_rotate(quat_between(from, to), from), to), 0, 1e-6);
  }
}

TEST(a_matrix_decomposes_with_zero_and_negative_scales) {
  const float scales[] = {-2, 0, 0.01f, 3};
  test_dice dice = {2};
  for (int i = 0; i < 640; i++) {
    vec3s scale = VEC3(scales[i % 4], scales[i / 4 % 4], scales[i / 16 % 4]);
    mat4s matrix = poise_transform_matrix(&(poise_transform){VEC3(1, 2, 3), random_rotation(&dice), scale});
    poise_transform parts = poise_matrix_transform(matrix);
    mat4s again = poise_transform_matrix(&parts);
    for (int j = 0; j < 16; j++) assert_near(again.raw[j / 4][j % 4], matrix.raw[j / 4][j % 4], 1e-5);
  }
}

TEST(a_critically_damped_spring_is_the_same_at_every_frame_rate) {
  for (int rate = 30; rate <= 120; rate *= 2) {
    poise_spring spring = {VEC3(1, 0, 0), VEC3_ZERO};
    for (int frame = 0; frame < rate / 5; frame++) spring = spring_after(spring, 10, 0, 1.0 / rate);
    assert_near(spring.offset.x, 3 * exp(-2), 1e-6);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(trigonometry_and_exp_match_libm),
      cmocka_unit_test(slerp_from_a_rotation_to_its_negative_stays_put),
      cmocka_unit_test(the_turn_between_vectors_holds_for_tiny_and_half_turns),
      cmocka_unit_test(a_matrix_decomposes_with_zero_and_negative_scales),
      cmocka_unit_test(a_critically_damped_spring_is_the_same_at_every_frame_rate),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
