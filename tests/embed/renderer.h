/* Stands in for a GPU. It takes the same buffers, and keeps the mean place of the corners that it draws. */
#ifndef GAME_RENDERER_H
#define GAME_RENDERER_H

#include <poise/mesh.h>

typedef struct picture {
  double sum[3];
  long corners;
} picture;

/* `bones` has a matrix for each of the mesh's bones, and `model` takes the result to the world. */
void render_skinned(picture *into, const poise_mesh_def *mesh, const float *bones, const float model[16]);
void render_plain(picture *into, poise_geometry geometry);

void print_picture(const char *name, const picture *drawn);

#endif
