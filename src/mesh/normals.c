#include "mesh/mesh.h"

#include "math/vector.h"

/* Larger triangles count for more. */
static void sum_face_normals(const poise_mesh_def *def, float *sums) {
  for (int i = 0; i < def->index_count; i += 3) {
    const uint32_t *corners = &def->indices[i];
    vec3s origin = vec3_load(&def->positions[3 * corners[0]]);
    vec3s face = glms_vec3_cross(glms_vec3_sub(vec3_load(&def->positions[3 * corners[1]]), origin),
                                 glms_vec3_sub(vec3_load(&def->positions[3 * corners[2]]), origin));
    for (int corner = 0; corner < 3; corner++) {
      float *sum = &sums[3 * corners[corner]];
      vec3_store(glms_vec3_add(vec3_load(sum), face), sum);
    }
  }
}

void poise_find_normals(const poise_mesh_def *def, float *normals) {
  sum_face_normals(def, normals);
  for (int i = 0; i < 3 * def->vertex_count; i += 3) {
    vec3s normal = vec3_unit_or(vec3_load(&normals[i]), VEC3_UP);
    /* Exporters write zero or NaN for the normals of slivers. */
    if (def->normals) normal = vec3_unit_or(vec3_load(&def->normals[i]), normal);
    vec3_store(normal, &normals[i]);
  }
}
