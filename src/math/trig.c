#include "math/trig.h"

#include "math/scalar.h"

#define LN2 0.69314718055994530942

static double polynomial(const double *coefficients, int count, double x) {
  double sum = coefficients[count - 1];
  for (int i = count - 2; i >= 0; i--) sum = sum * x + coefficients[i];
  return sum;
}

poise_angle poise_sincos(double radians) {
  static const double sine[] = {1,           -1. / 6,        1. / 120,       -1. / 5040,
                                1. / 362880, -1. / 39916800, 1. / 6227020800};
  static const double cosine[] = {1, -1. / 2, 1. / 24, -1. / 720, 1. / 40320, -1. / 3628800, 1. / 479001600};
  if (!isfinite(radians)) return (poise_angle){NAN, NAN};
  if (fabs(radians) > 1e6) radians = fmod(radians, 2 * PI);

  int quarters = (int)(radians * (2 / PI) + copysign(0.5, radians));
  double x = radians - quarters * (PI / 2);
  double s = x * polynomial(sine, 7, x * x), c = polynomial(cosine, 7, x * x);
  switch ((unsigned)quarters % 4) {
  case 0: return (poise_angle){s, c};
  case 1: return (poise_angle){c, -s};
  case 2: return (poise_angle){-s, -c};
  default: return (poise_angle){-c, s};
  }
}

/* For a tangent from 0 to 1. The angle is halved twice, so that the series is short. */
static double arctangent(double x) {
  static const double series[] = {1, -1. / 3, 1. / 5, -1. / 7, 1. / 9, -1. / 11, 1. / 13, -1. / 15};
  for (int i = 0; i < 2; i++) x /= 1 + sqrt(1 + x * x);
  return 4 * x * polynomial(series, 8, x * x);
}

double poise_atan2(double y, double x) {
  double rise = fabs(y), run = fabs(x);
  if (rise == 0 && run == 0) return 0;
  double angle = rise <= run ? arctangent(rise / run) : PI / 2 - arctangent(run / rise);
  return copysign(x < 0 ? PI - angle : angle, y);
}

double poise_exp(double x) {
  static const double series[] = {1,        1,         1. / 2,     1. / 6,      1. / 24,     1. / 120,
                                  1. / 720, 1. / 5040, 1. / 40320, 1. / 362880, 1. / 3628800};
  if (x < -700) return 0;
  if (!(x < 709)) return x * INFINITY;
  int doublings = (int)(x / LN2 + copysign(0.5, x));
  return ldexp(polynomial(series, 11, x - doublings * LN2), doublings);
}
