#ifndef POISE_BASE_ERROR_H
#define POISE_BASE_ERROR_H

#include <poise/context.h>

/* Sets the message. */
void poise_report(poise_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Puts "PLACE: " before the message that is there. */
void poise_locate(poise_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* For `return FAIL(error, ...)`. As a macro, it shows the compiler that the result is false. */
#define FAIL(error, ...) (poise_report(error, __VA_ARGS__), false)

#endif
