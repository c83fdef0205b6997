#include "mesh/vertices.h"

#include "mesh/mesh.h"

static void release_mesh(void *object) {
  poise_release(((poise_vertices *)object)->mesh);
}

poise_vertices *poise_vertices_create(const void *sibling, poise_error *error) {
  poise_vertices *vertices = poise_object_create_like(sibling, sizeof *vertices, error);
  if (vertices) vertices->object.finish = release_mesh;
  return vertices;
}

bool poise_vertices_reserve(poise_vertices *vertices, int count, int index_count, poise_error *error) {
  return RESERVE(vertices, vertices->items, (size_t)count, error) &&
         RESERVE(vertices, vertices->indices, (size_t)index_count, error);
}

void poise_vertices_adopt(poise_vertices *vertices, const poise_mesh *mesh, bool mirrored) {
  if (vertices->mesh == mesh && vertices->mirrored == mirrored) return;
  poise_retain(mesh);
  poise_release(vertices->mesh);
  vertices->mesh = mesh;
  vertices->mirrored = mirrored;
  vertices->count = mesh->def.vertex_count;
  vertices->index_count = mesh->def.index_count;

  const uint32_t *from = mesh->def.indices;
  int second = mirrored ? 2 : 1;
  for (int i = 0; i < vertices->index_count; i += 3) {
    vertices->indices[i] = from[i];
    vertices->indices[i + 1] = from[i + second];
    vertices->indices[i + 2] = from[i + 3 - second];
  }
  vertices->triangle_version++;
}

bool poise_vertices_deform(poise_vertices *vertices, const poise_mesh *mesh, poise_pose *pose,
                           poise_error *error) {
  if (!poise_vertices_reserve(vertices, mesh->def.vertex_count, mesh->def.index_count, error)) return false;
  bool mirrored = poise_mesh_deform(mesh, pose, vertices->items, sizeof *vertices->items);
  poise_vertices_adopt(vertices, mesh, mirrored);
  vertices->shape_version++;
  return true;
}

poise_geometry poise_vertices_describe(const poise_vertices *vertices) {
  return (poise_geometry){vertices->items,       vertices->count,         vertices->indices,
                          vertices->index_count, vertices->shape_version, vertices->triangle_version};
}
