/* Handing segments to the kernel. */
#include "cape/cape.h"

#include "mesh/vertices.h"

/* Two segments get the ring between them as the same place in the same cell, so it has the same bits. */
static void drape_segment(const poise_cape *cape, int index, double back, double front) {
  int first = cape_visit_at(cape, back);
  drape_job job;
  job.cell_count = cape_visit_at(cape, front) - first + 1;
  job.back = (float)(back - first);
  job.length = (float)(front - back);
  for (int i = 0; i < job.cell_count; i++) {
    const cape_visit *visit = cape->visits[first + i];
    job.cells[i] = (drape_cell){
        {(float)visit->cell.x, (float)visit->cell.z, visit->lift, visit->ahead->lift - visit->lift},
        visit->patch};
  }
  const cape_segment *segment = &cape->segments[index];
  const poise_ribbon *ribbon = cape->style->variants[segment->variant];
  CHOOSE_KERNEL(poise_isa_of(cape->field), drape)
  (ribbon->batches, ribbon->batch_count, &job, (char *)segment->vertices->items);
}

void poise_field_deform(const poise_field *field, int first, int count) {
  const poise_cape *cape;
  for (int slot = 0; count > 0 && (cape = field_next(field, &slot));) {
    if (cape->first_job < 0) continue;
    int from = max_int(first - cape->first_job, 0),
        to = min_int(first + count - cape->first_job, cape->count);
    if (from >= to) continue;
    double front = poise_cape_seam(cape, from);
    for (int i = from; i < to; i++) {
      double back = poise_cape_seam(cape, i + 1);
      drape_segment(cape, i, back, front);
      front = back;
    }
  }
}
