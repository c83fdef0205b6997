/* The cape kernel, against the same surface in doubles with its Jacobian found by differences. */
#include "support/unit.h"

#include "curve/point.h"
#include "kernels/ribbon.h"

#include <poise/mesh.h>

enum { ROWS = 5, VERTICES = ROWS * BLOCK };

typedef struct example {
  drape_patch patches[2];
  drape_job job;
  ribbon_row rows[ROWS];
  ribbon_batch batch;
} example;

/* Every channel is a sine of its own, except that the whole still heads along Z with its side along X. */
static void random_patch(drape_patch *patch, test_dice *dice, bool bent) {
  *patch = (drape_patch){.bent = bent};
  for (int channel = 0; channel < HEIGHT + (bent ? PATCH_TERMS : FLAT_TERMS); channel++) {
    double size = dice_between(dice, 0, 0.15), rate = dice_between(dice, 0, 3),
           phase = dice_between(dice, 0, 6);
    for (int i = 0; i <= PATCH_SPANS; i++) {
      double t = (double)i / PATCH_SPANS, onward = channel == CENTER_Z;
      patch->channels[channel][i] =
          (patch_knot){(float)(size * sin(rate * t + phase) + onward * t + (channel == SIDE_X)),
                       (float)(size * rate * cos(rate * t + phase) + onward)};
    }
  }
}

static void random_example(example *made, test_dice *dice, bool bent) {
  made->job = (drape_job){.cell_count = 2, .back = (float)dice_between(dice, 0, 1), .length = 1};
  for (int i = 0; i < 2; i++) {
    random_patch(&made->patches[i], dice, bent);
    made->job.cells[i].patch = &made->patches[i];
    for (int j = 0; j < 4; j++) made->job.cells[i].place[j] = (float)dice_between(dice, -1, 1);
  }
  made->batch = (ribbon_batch){.rows = made->rows, .row_count = ROWS};
  for (int lane = 0; lane < BLOCK; lane++) {
    made->batch.along[lane] = (float)dice_between(dice, 0, 1);
    for (ribbon_row *row = made->rows; row < made->rows + ROWS; row++) {
      row->x[lane] = (float)dice_between(dice, -0.4, 0.4);
      row->y[lane] = (float)dice_between(dice, 0, 0.1);
      for (int axis = 0; axis < 3; axis++) row->normal[axis][lane] = (float)dice_between(dice, -1, 1);
      for (int axis = 0; axis < 2; axis++) row->uv[axis][lane] = (float)dice_between(dice, 0, 1);
      row->places[lane] = (uint32_t)(lane * ROWS + (row - made->rows));
    }
  }
}

/* By de Casteljau's steps, on the Bezier form of the span. */
static double channel_at(const drape_patch *patch, int channel, double t) {
  int span = (int)clamp_double(t * PATCH_SPANS, 0, PATCH_SPANS - 1);
  const patch_knot *ends = &patch->channels[channel][span];
  double points[4] = {ends[0].value, ends[0].value + ends[0].slope / (3.0 * PATCH_SPANS),
                      ends[1].value - ends[1].slope / (3.0 * PATCH_SPANS), ends[1].value};
  for (int count = 3; count > 0; count--) {
    for (int i = 0; i < count; i++) points[i] += (points[i + 1] - points[i]) * (t * PATCH_SPANS - span);
  }
  return points[0];
}

static poise_point surface(const drape_cell *cell, double x, double y, double t) {
  const drape_patch *patch = cell->patch;
  y += cell->place[2] + cell->place[3] * (3 * t * t - 2 * t * t * t);
  for (int term = 0; term < PATCH_TERMS; term++) y += channel_at(patch, HEIGHT + term, t) * pow(x, term);
  return (poise_point){cell->place[0] + channel_at(patch, CENTER_X, t) + channel_at(patch, SIDE_X, t) * x, y,
                       cell->place[1] + channel_at(patch, CENTER_Z, t) + channel_at(patch, SIDE_Z, t) * x};
}

static void check_vertex(const example *given, const ribbon_row *row, int lane, const poise_vertex *vertex) {
  double position = given->job.back + given->batch.along[lane], t = position - floor(position), h = 1e-6;
  double x = row->x[lane], y = row->y[lane];
  const drape_cell *cell = &given->job.cells[(int)position];
  poise_point at = surface(cell, x, y, t);
  poise_point axes[3] = {point_sub(surface(cell, x + h, y, t), at), point_sub(surface(cell, x, y + h, t), at),
                         point_sub(surface(cell, x, y, t + h), at)};
  poise_point normal = {0, 0, 0};
  for (int i = 0; i < 3; i++)
    normal = point_add(normal,
                       point_scale(point_cross(axes[(i + 1) % 3], axes[(i + 2) % 3]), row->normal[i][lane]));
  normal = point_scale(normal, 1 / point_norm(normal));

  const float *p = vertex->position, *n = vertex->normal;
  assert_near(point_norm(point_sub(at, (poise_point){p[0], p[1], p[2]})), 0, 1e-6);
  assert_near(point_norm(point_sub(normal, (poise_point){n[0], n[1], n[2]})), 0, 1e-4);
  assert_true(vertex->uv[0] == row->uv[0][lane] && vertex->uv[1] == row->uv[1][lane]);
}

TEST(draping_matches_a_double_precision_reference_and_has_one_result_on_every_instruction_set) {
  test_dice dice = {1};
  for (int round = 0; round < 200; round++) {
    example given;
    random_example(&given, &dice, round % 2);
    poise_vertex vertices[VERTICES], baseline[VERTICES];
    poise_drape_baseline(&given.batch, 1, &given.job, (char *)baseline);
    FOR_EACH_ISA(context) {
      CHOOSE_KERNEL(context.isa, drape)(&given.batch, 1, &given.job, (char *)vertices);
      assert_memory_equal(vertices, baseline, sizeof vertices);
    }
    for (int i = 0; i < VERTICES; i++) check_vertex(&given, &given.rows[i % ROWS], i / ROWS, &vertices[i]);
  }
}

TEST(the_short_loop_for_even_ground_gives_the_bits_of_the_long_one) {
  test_dice dice = {2};
  for (int round = 0; round < 200; round++) {
    example given;
    random_example(&given, &dice, false);
    poise_vertex vertices[2][VERTICES];
    for (int bent = 0; bent < 2; bent++) {
      given.patches[0].bent = bent;
      CHOOSE_KERNEL(poise_default_context().isa, drape)(&given.batch, 1, &given.job, (char *)vertices[bent]);
    }
    assert_memory_equal(vertices[0], vertices[1], sizeof vertices[0]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(
          draping_matches_a_double_precision_reference_and_has_one_result_on_every_instruction_set),
      cmocka_unit_test(the_short_loop_for_even_ground_gives_the_bits_of_the_long_one),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
