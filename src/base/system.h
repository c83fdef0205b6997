/* Every call to the operating system is in system.c, which also defines poise_default_context. */
#ifndef POISE_BASE_SYSTEM_H
#define POISE_BASE_SYSTEM_H

/* Seconds on a clock that never goes back. Nothing that feeds a frame may read it. */
double poise_clock(void);

#endif
