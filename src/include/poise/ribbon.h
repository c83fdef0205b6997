/* Meshes bent along paths. Capes are made of these, and belong to a world. */
#ifndef POISE_RIBBON_H
#define POISE_RIBBON_H

#include <poise/curve.h>
#include <poise/mesh.h>

/* A mesh made ready to bend along its Z axis. Immutable. */
typedef struct poise_ribbon poise_ribbon;

/* Vertices within the same `rounding` of z, as a share of the mesh's length, move onto one ring and share the
 * work. 0 moves none. Those at either end stay at that end. */
POISE_API poise_ribbon *poise_ribbon_create(const poise_mesh *mesh, float rounding, poise_error *error);

/* Lays the mesh's least z at the distance `from` and its greatest at `to`, with its X axis level. Writes one
 * poise_vertex every `stride` bytes, in the mesh's own order, and allocates nothing. */
POISE_API void poise_ribbon_deform(const poise_ribbon *ribbon, const poise_path *path, double from, double to,
                                   void *vertices, size_t stride);

#endif
