/* The parts of a cape, and the memory behind them. */
#include "cape/cape.h"

#include "mesh/vertices.h"

#include <string.h>

poise_cape *poise_cape_create(poise_field *field, int slot, poise_style *style, poise_error *error) {
  if (!poise_reserve(field, &field->capes, (size_t)slot + 1, sizeof(poise_cape *), error)) return NULL;
  poise_cape *cape = ALLOCATE(field, poise_cape, 1, error);
  if (!cape) return NULL;
  *cape = (poise_cape){.field = field, .slot = slot, .style = style, .first_job = -1};
  poise_retain(style);
  field->capes[slot] = cape;
  field->slots = max_int(field->slots, slot + 1);
  cape_touch(cape);
  return cape;
}

void poise_cape_remove(poise_cape *cape) {
  poise_field *field = cape->field;
  while (cape->visit_count > 0) poise_cape_pop_visit(cape);
  poise_cape_shorten(cape, 0);
  field->capes[cape->slot] = NULL;
  field->first_free = min_int(field->first_free, cape->slot);
  poise_release(cape->style);
  poise_free(field, cape->visits);
  poise_free(field, cape->segments);
  poise_free(field, cape->moves);
  poise_free(field, cape);
}

bool poise_cape_copy_moves(poise_cape *cape, const poise_cape *source, poise_error *error) {
  cape->moves =
      poise_copy(cape->field, source->moves, (size_t)source->move_count, sizeof *cape->moves, error);
  if (cape->moves) cape->move_count = source->move_count;
  return cape->moves;
}

/* ---- Visits ---- */

bool poise_cape_push_visit(poise_cape *cape, const cape_visit *model, poise_error *error) {
  if (!poise_reserve(cape->field, &cape->visits, (size_t)cape->visit_count + 1, sizeof(cape_visit *), error))
    return false;
  cape_visit *visit = poise_copy(cape->field, model, 1, sizeof *model, error);
  if (!visit) return false;
  visit->cape = cape;
  visit->ahead = visit->below = visit->above = NULL;
  visit->behind = cape->visit_count ? cape_lead(cape) : NULL;
  if (visit->behind) {
    visit->behind->ahead = visit;
    visit->serial = visit->behind->serial + 1;
  }
  cape->visits[cape->visit_count++] = visit;
  return true;
}

static void free_visit(cape_visit *visit) {
  poise_stack_remove(visit);
  if (visit->behind) visit->behind->ahead = NULL;
  if (visit->ahead) visit->ahead->behind = NULL;
  poise_free(visit->cape->field, visit);
}

void poise_cape_pop_visit(poise_cape *cape) {
  free_visit(cape->visits[--cape->visit_count]);
}

void poise_cape_drop_tail(poise_cape *cape, int visits) {
  for (int i = 0; i < visits; i++) free_visit(cape->visits[i]);
  cape->visit_count -= visits;
  memmove(cape->visits, cape->visits + visits, (size_t)cape->visit_count * sizeof(cape_visit *));
  cape->state.front -= visits;
}

bool poise_visit_lay(cape_visit *visit, const poise_oracle *oracle, poise_error *error) {
  poise_cape *cape = visit->cape;
  poise_cell cell = visit->cell;
  if (!poise_memo_cover(cape->field->ground, cell.x, cell.z, NODES_PER_CELL / 2, oracle, NULL, error))
    return false;
  if (!visit->ahead) return true;
  visit->patch = poise_style_patch(cape->style, cell, visit->heading, visit->ahead->heading, oracle, error);
  return visit->patch;
}

/* ---- Segments ---- */

bool poise_cape_push_segment(poise_cape *cape, const cape_segment *model, poise_error *error) {
  if (!RESERVE(cape->field, cape->segments, (size_t)cape->count + 1, error)) return false;
  const poise_style *style = cape->style;
  cape_segment segment = {0};
  if (model) {
    segment = (cape_segment){min_int(model->variant, style->variant_count - 1), model->vertices};
    poise_retain(segment.vertices);
  } else {
    segment.vertices = poise_vertices_create(cape->field, error);
    if (!segment.vertices) return false;
  }
  if (!poise_vertices_reserve(segment.vertices, style->vertex_count, style->index_count, error)) {
    poise_release(segment.vertices);
    return false;
  }
  cape->segments[cape->count++] = segment;
  return true;
}

void poise_cape_shorten(poise_cape *cape, int count) {
  /* The segments that go are the last to have been grown, so their moves become plain ones. */
  int going = min_int(cape->count - count, cape->state.growing);
  cape->state.growing -= going;
  for (int i = cape->move_count - 1; i >= 0 && going > 0; i--) {
    going -= cape->moves[i].grows;
    cape->moves[i].grows = false;
  }
  while (cape->count > count) poise_release(cape->segments[--cape->count].vertices);
  cape_touch(cape);
}

void poise_cape_dress(poise_cape *cape, int segment, int variant) {
  variant = min_int(variant, cape->style->variant_count - 1);
  if (cape->segments[segment].variant == variant) return;
  cape->segments[segment].variant = variant;
  cape_touch(cape);
}

void poise_cape_take_off(poise_cape *cape) {
  cape->state.worn = false;
}

/* ---- Reading ---- */

int poise_cape_slot(const poise_cape *cape) {
  return cape->slot;
}

int poise_cape_count(const poise_cape *cape) {
  return cape->count;
}

bool poise_cape_moving(const poise_cape *cape) {
  return cape->move_count > 0;
}

poise_cell poise_cape_cell(const poise_cape *cape, int index) {
  const cape_visit *visit = cape->visits[cape->visit_count - 1 - min_int(index, cape->count)];
  return index > cape->count ? cell_minus(visit->cell, visit->heading) : visit->cell;
}

double poise_cape_order(const poise_cape *cape, int index) {
  return cape->visits[cape->visit_count - 1 - index]->order;
}

poise_vertices *poise_cape_vertices(const poise_cape *cape, int segment) {
  return cape->segments[segment].vertices;
}
