/* A field's life, and copies of it. A copy serves as a snapshot, as a mark to undo to, and as the place to
 * try out new rules before they replace the old. */
#include "cape/cape.h"

static void release_parts(void *object) {
  poise_field *field = object;
  poise_cape *cape;
  for (int slot = 0; (cape = field_next(field, &slot));) {
    for (int i = 0; i < cape->count; i++) poise_release(cape->segments[i].vertices);
    poise_release(cape->style);
  }
  poise_release(field->ground);
}

poise_field *poise_field_create(poise_memo *ground, poise_error *error) {
  poise_field *field = poise_object_create_like(ground, sizeof *field, error);
  if (!field) return NULL;
  field->object.finish = release_parts;
  field->ground = ground;
  poise_retain(ground);
  return field;
}

static bool copy_cape(poise_cape *copy, const poise_cape *cape, const poise_oracle *oracle,
                      poise_error *error) {
  copy->state = cape->state;
  if (!poise_cape_copy_moves(copy, cape, error)) return false;
  for (int i = 0; i < cape->count; i++) {
    if (!poise_cape_push_segment(copy, &cape->segments[i], error)) return false;
  }
  for (int i = 0; i < cape->visit_count; i++) {
    if (!poise_cape_push_visit(copy, cape->visits[i], error)) return false;
  }
  if (!poise_stack_insert_all(copy, error)) return false;
  if (copy->style == cape->style && copy->field->ground == cape->field->ground) return true;

  for (int i = 0; i < copy->visit_count; i++) {
    if (!poise_visit_lay(copy->visits[i], oracle, error)) return false;
  }
  return poise_stack_ask(copy, 0, oracle, error);
}

poise_field *poise_field_copy(const poise_field *field, poise_memo *ground, poise_style *const *styles,
                              const poise_oracle *oracle, poise_error *error) {
  poise_field *copy = poise_field_create(ground, error);
  if (!copy) return NULL;
  copy->state = field->state;
  bool copied = true;
  const poise_cape *cape;
  for (int slot = 0; copied && (cape = field_next(field, &slot));) {
    poise_cape *twin = poise_cape_create(copy, cape->slot, styles[cape->slot], error);
    copied = twin && copy_cape(twin, cape, oracle, error);
  }
  return poise_built(copy, copied);
}

int poise_field_slots(const poise_field *field) {
  return field->slots;
}

poise_cape *poise_field_cape(const poise_field *field, int slot) {
  return slot >= 0 && slot < field->slots ? field->capes[slot] : NULL;
}

int poise_field_free_slot(poise_field *field) {
  while (poise_field_cape(field, field->first_free)) field->first_free++;
  return field->first_free;
}
