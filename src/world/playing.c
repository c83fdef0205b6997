#include "world/playing.h"

void poise_character_play(poise_character *character, const poise_setup *setup,
                          const poise_workspace *workspace, poise_cue cue, const double *time) {
  const poise_repertoire *repertoire = &setup->repertoire;
  poise_player *player = &character->player, before = *player;
  poise_inertia *inertia = character_inertia(character, setup);
  bool changes = !player_continues(player, repertoire, cue);
  float seconds = cue.fade;
  if (inertia) cue.fade = 0;
  poise_player_cue(player, repertoire, cue);
  if (time) poise_player_seek(player, repertoire, *time);
  if (!inertia || !changes) return;

  poise_rows scratch[3] = {poise_local_rows(setup->skeleton, workspace->pose, setup->slot_count),
                           poise_local_rows(setup->skeleton, workspace->spare, setup->slot_count)};
  scratch[2] = local_after(setup->skeleton, &scratch[1]);
  poise_inertia_begin(inertia, repertoire, character->values, &before, player, seconds, scratch);
}

const char *poise_character_take_news(poise_character *character, const poise_setup *setup,
                                      const poise_motion **source) {
  const char *name = poise_news_take(&character->player.news, &setup->repertoire, source);
  for (int i = 0; !name && i < setup->layer_count; i++)
    name = poise_news_take(&character_layer(character, setup, i)->player.news, &setup->repertoire, source);
  return name;
}

void poise_character_carry_players(poise_character *character, const poise_setup *setup,
                                   const poise_setup *old_setup) {
  const poise_repertoire *from = &old_setup->repertoire, *to = &setup->repertoire;
  poise_player_carry(&character->player, from, to, setup->idle);
  for (int i = 0; i < setup->layer_count; i++) {
    poise_layer *layer = character_layer(character, setup, i);
    if (!poise_player_carry(&layer->player, from, to, setup->idle)) poise_layer_stop(layer, 0);
  }
  /* Its offsets go by slot, and another model has other slots. */
  poise_inertia *inertia = character_inertia(character, setup);
  if (inertia && setup->skeleton != old_setup->skeleton) inertia->left = 0;
}
