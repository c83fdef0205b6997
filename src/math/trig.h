/* Trigonometry and exp from + - * / and sqrt alone, because libm's last bits differ between machines.
 * Each is within 1e-12 of the true value (for exp, relatively; for sine and cosine, up to 1,000 radians). */
#ifndef POISE_MATH_TRIG_H
#define POISE_MATH_TRIG_H

typedef struct poise_angle {
  double sin, cos;
} poise_angle;

poise_angle poise_sincos(double radians);
double poise_atan2(double y, double x);
double poise_exp(double x);

#endif
