/* cmocka, and what the unit tests add to it. */
#ifndef POISE_TESTS_UNIT_H
#define POISE_TESTS_UNIT_H

#include "support/support.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)

/* Unlike assert_float_equal, it fails on NaN, and compares doubles. */
#define assert_near(actual, expected, tolerance)                                                             \
  do {                                                                                                       \
    double got = (actual), wanted = (expected);                                                              \
    if (!(fabs(got - wanted) <= (tolerance))) fail_msg("%s is %.9g, not %.9g", #actual, got, wanted);        \
  } while (0)

/* Runs the statement that follows with `context` set to each instruction set that this CPU has. */
#define FOR_EACH_ISA(context)                                                                                \
  for (poise_context context = poise_default_context(); (int)(context).isa >= 0; (context).isa--)

#endif
