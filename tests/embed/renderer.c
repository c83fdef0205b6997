#include "renderer.h"

#include <stdio.h>

static void add_moved(const float matrix[16], const float point[3], float weight, float sum[3]) {
  for (int i = 0; i < 3; i++)
    sum[i] += weight *
              (matrix[i] * point[0] + matrix[4 + i] * point[1] + matrix[8 + i] * point[2] + matrix[12 + i]);
}

static void plot(picture *into, const float corner[3]) {
  for (int i = 0; i < 3; i++) into->sum[i] += corner[i];
  into->corners++;
}

void render_skinned(picture *into, const poise_mesh_def *mesh, const float *bones, const float model[16]) {
  for (int corner = 0; corner < mesh->index_count; corner++) {
    size_t vertex = mesh->indices[corner];
    const float *bound = &mesh->positions[3 * vertex];
    float skinned[3] = {0}, placed[3] = {0};
    if (mesh->influences == 0) add_moved(bones, bound, 1, skinned);
    for (size_t i = vertex * mesh->influences; i < (vertex + 1) * mesh->influences; i++)
      add_moved(&bones[16 * mesh->slots[i]], bound, mesh->weights[i], skinned);
    add_moved(model, skinned, 1, placed);
    plot(into, placed);
  }
}

void render_plain(picture *into, poise_geometry geometry) {
  for (int corner = 0; corner < geometry.index_count; corner++)
    plot(into, geometry.vertices[geometry.indices[corner]].position);
}

void print_picture(const char *name, const picture *drawn) {
  printf("%s %ld", name, drawn->corners);
  for (int i = 0; i < 3; i++) printf(" %.6f", drawn->sum[i] / (double)drawn->corners);
  printf("\n");
}
