/* The only way in to cglm. Its SIMD paths are off, since they fuse multiplies and adds on some CPUs, and its
 * types are unaligned, so that a struct has one layout under every compiler flag. */
#ifndef POISE_MATH_GLM_H
#define POISE_MATH_GLM_H

/* System headers must see the CPU as it is. */
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#pragma push_macro("__SSE__")
#pragma push_macro("__SSE2__")
#pragma push_macro("__AVX__")
#pragma push_macro("__ARM_NEON")
#pragma push_macro("__ARM_NEON_FP")
#undef __SSE__
#undef __SSE2__
#undef __AVX__
#undef __ARM_NEON
#undef __ARM_NEON_FP

#define CGLM_ALL_UNALIGNED
#define CGLM_USE_ANONYMOUS_STRUCT 1
#include <cglm/struct/mat3.h>
#include <cglm/struct/mat4.h>
#include <cglm/struct/quat.h>
#include <cglm/struct/vec3.h>

#pragma pop_macro("__SSE__")
#pragma pop_macro("__SSE2__")
#pragma pop_macro("__AVX__")
#pragma pop_macro("__ARM_NEON")
#pragma pop_macro("__ARM_NEON_FP")

#endif
