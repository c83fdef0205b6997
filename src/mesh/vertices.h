/* Deformed vertices and their triangles, in memory that is used again from frame to frame. */
#ifndef POISE_MESH_VERTICES_H
#define POISE_MESH_VERTICES_H

#include "base/object.h"

#include <poise/mesh.h>

/* Whoever writes to `items` adds 1 to the shape's version. */
struct poise_vertices {
  poise_object object;
  poise_vertex *items;
  uint32_t *indices;
  int count, index_count;
  uint32_t shape_version, triangle_version;

  /* Whose triangles `indices` holds, and which way round. */
  const poise_mesh *mesh;
  bool mirrored;
};

/* Empty, with the allocator of `sibling`. */
poise_vertices *poise_vertices_create(const void *sibling, poise_error *error);

/* Makes room. It allocates only to grow, and the counts and contents stay as they were. */
bool poise_vertices_reserve(poise_vertices *vertices, int count, int index_count, poise_error *error);

/* Takes on a mesh's counts and triangles, for which there must be room. */
void poise_vertices_adopt(poise_vertices *vertices, const poise_mesh *mesh, bool mirrored);

/* Fills them from any mesh. It can fail only when the mesh is another than last time. */
bool poise_vertices_deform(poise_vertices *vertices, const poise_mesh *mesh, poise_pose *pose,
                           poise_error *error);

#endif
