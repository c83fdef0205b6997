/* Lays a mesh out for the skinning kernel. A batch costs as much as the bones of all its vertices together,
 * so vertices with the same bones are brought side by side. */
#include "mesh/mesh.h"

#include "math/scalar.h"

#include <stdlib.h>
#include <string.h>

/* Vertices are reordered only within windows of this many, so that the kernel's writes stay in the cache. */
enum { WINDOW = 2048 };

typedef struct sorted_vertex {
  uint64_t key;
  uint32_t place;
} sorted_vertex;

/* The bones that move any vertex of one batch. */
typedef struct batch_bones {
  int count;
  uint16_t slots[PALETTE_SIZE];
  float weights[PALETTE_SIZE][BLOCK];
} batch_bones;

/* The arrays that the runs point into. The last three advance as they are filled. */
typedef struct layout {
  poise_mesh *mesh;
  skin_batch *batches;
  uint16_t *bone_counts;
  int *offset_counts;
  uint8_t *bones;
  float (*weights)[BLOCK];
  skin_offsets *offsets;
} layout;

/* The place of `slot` in a list, which gains it if need be. */
static int find_or_add(uint16_t *slots, int *count, uint16_t slot) {
  for (int i = 0; i < *count; i++) {
    if (slots[i] == slot) return i;
  }
  slots[*count] = slot;
  return (*count)++;
}

/* The vertex's four lowest slots, lowest first. Sets that sort together then differ in few bones. */
static uint64_t sort_key(const poise_mesh_def *def, int vertex) {
  uint64_t key = 0;
  int previous = -1;
  for (int rank = 0; rank < 4; rank++) {
    int lowest = UINT16_MAX;
    for (int i = vertex * def->influences; i < (vertex + 1) * def->influences; i++) {
      if (def->weights[i] > 0 && def->slots[i] > previous) lowest = min_int(lowest, def->slots[i]);
    }
    key = key << 16 | (uint64_t)lowest;
    previous = lowest;
  }
  return key;
}

static int compare_vertices(const void *left, const void *right) {
  const sorted_vertex *a = left, *b = right;
  if (a->key != b->key) return a->key < b->key ? -1 : 1;
  return a->place < b->place ? -1 : 1;
}

/* Copies one vertex's `width` numbers into its lane, and returns whether any is other than 0. */
static bool fill_lane(float (*rows)[BLOCK], int lane, const float *values, int width, size_t vertex) {
  bool any = false;
  for (int row = 0; values && row < width; row++) {
    rows[row][lane] = values[vertex * width + row];
    any |= rows[row][lane] != 0;
  }
  return any;
}

static void fill_window(const layout *out, int start) {
  const poise_mesh_def *def = &out->mesh->def;
  sorted_vertex order[WINDOW];
  int count = min_int(WINDOW, def->vertex_count - start);
  for (int i = 0; i < count; i++) order[i] = (sorted_vertex){sort_key(def, start + i), (uint32_t)(start + i)};
  if (def->influences > 0) qsort(order, (size_t)count, sizeof *order, compare_vertices);
  /* Spare lanes repeat the last vertex, so the kernel needs no tail. */
  for (int i = 0; i < round_up(count, BLOCK); i++) {
    skin_batch *batch = &out->batches[(start + i) / BLOCK];
    int lane = i % BLOCK;
    uint32_t vertex = batch->places[lane] = order[min_int(i, count - 1)].place;
    fill_lane(batch->position, lane, def->positions, 3, vertex);
    fill_lane(batch->normal, lane, def->normals, 3, vertex);
    fill_lane(batch->uv, lane, def->uvs, 2, vertex);
  }
}

static void gather_bones(const poise_mesh_def *def, const skin_batch *batch, batch_bones *bones) {
  bones->count = 0;
  if (def->influences == 0) bones->slots[bones->count++] = 0;
  for (int lane = 0; lane < BLOCK; lane++) {
    int first = (int)batch->places[lane] * def->influences;
    for (int i = first; i < first + def->influences; i++) {
      if (def->weights[i] == 0) continue;
      int known = bones->count, bone = find_or_add(bones->slots, &bones->count, def->slots[i]);
      if (bone == known) memset(bones->weights[bone], 0, sizeof bones->weights[bone]);
      bones->weights[bone][lane] += def->weights[i];
    }
  }
}

/* Counts the targets that move a batch, and lists their offsets unless `list` is NULL. */
static int gather_offsets(const poise_mesh_def *def, const skin_batch *batch, skin_offsets *list) {
  int count = 0;
  for (int target = 0; target < def->morph_count; target++) {
    skin_offsets offsets = {.target = target};
    bool moves = false;
    for (int lane = 0; lane < BLOCK; lane++) {
      size_t vertex = (size_t)target * def->vertex_count + batch->places[lane];
      moves |= fill_lane(offsets.position, lane, def->morph_positions, 3, vertex);
      moves |= fill_lane(offsets.normal, lane, def->morph_normals, 3, vertex);
    }
    if (moves && list) list[count] = offsets;
    count += moves;
  }
  return count;
}

static bool allocate_lists(layout *out, int batch_count, poise_error *error) {
  size_t listed = 0, weighted = 0, offsets = 0;
  for (int i = 0; i < batch_count; i++) {
    batch_bones bones;
    gather_bones(&out->mesh->def, &out->batches[i], &bones);
    out->bone_counts[i] = (uint16_t)bones.count;
    listed += (size_t)bones.count;
    weighted += bones.count > 1 ? (size_t)bones.count : 0;
    out->offset_counts[i] = gather_offsets(&out->mesh->def, &out->batches[i], NULL);
    offsets += (size_t)out->offset_counts[i];
  }
  out->bones = ALLOCATE(out->mesh, uint8_t, listed, error);
  out->weights = poise_allocate(out->mesh, weighted, sizeof *out->weights, error);
  out->offsets = ALLOCATE(out->mesh, skin_offsets, offsets, error);
  return out->bones && out->weights && out->offsets;
}

/* The last section, or a new one that starts at `batch` if the last might overflow. */
static mesh_section *section_for(const layout *out, int batch, poise_error *error) {
  poise_mesh *mesh = out->mesh;
  if (mesh->section_count > 0) {
    mesh_section *last = &mesh->sections[mesh->section_count - 1];
    if (last->palette_count + out->bone_counts[batch] <= PALETTE_SIZE) return last;
  }
  if (!RESERVE(mesh, mesh->sections, (size_t)mesh->section_count + 1, error)) return NULL;
  mesh_section *section = &mesh->sections[mesh->section_count++];
  section->run = (skin_run){
      .batches = &out->batches[batch],
      .bone_counts = &out->bone_counts[batch],
      .bones = out->bones,
      .weights = out->weights,
      .offset_counts = &out->offset_counts[batch],
      .offsets = out->offsets,
  };
  return section;
}

static bool append_batch(layout *out, int batch, poise_error *error) {
  mesh_section *section = section_for(out, batch, error);
  if (!section) return false;
  section->run.batch_count++;
  out->offsets += gather_offsets(&out->mesh->def, &out->batches[batch], out->offsets);
  batch_bones bones;
  gather_bones(&out->mesh->def, &out->batches[batch], &bones);
  for (int i = 0; i < bones.count; i++) {
    *out->bones++ = (uint8_t)find_or_add(section->palette, &section->palette_count, bones.slots[i]);
    if (bones.count > 1) memcpy(out->weights++, bones.weights[i], sizeof bones.weights[i]);
  }
  return true;
}

bool poise_batch_mesh(poise_mesh *mesh, poise_error *error) {
  int batch_count = round_up(mesh->def.vertex_count, BLOCK) / BLOCK;
  layout out = {.mesh = mesh};
  out.batches = ALLOCATE(mesh, skin_batch, batch_count, error);
  out.offset_counts = ALLOCATE(mesh, int, batch_count, error);
  out.bone_counts = ALLOCATE(mesh, uint16_t, batch_count, error);
  if (!out.batches || !out.offset_counts || !out.bone_counts) return false;

  for (int start = 0; start < mesh->def.vertex_count; start += WINDOW) fill_window(&out, start);
  if (!allocate_lists(&out, batch_count, error)) return false;
  for (int batch = 0; batch < batch_count; batch++) {
    if (!append_batch(&out, batch, error)) return false;
  }
  return true;
}
