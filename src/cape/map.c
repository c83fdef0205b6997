#include "cape/map.h"

#include "base/object.h"

typedef struct poise_map_entry {
  uint64_t key;
  void *value;
} entry;

static size_t home(const poise_map *map, uint64_t key) {
  uint64_t mixed = key * 0x9E3779B97F4A7C15u;
  mixed = (mixed ^ mixed >> 32) * 0xD6E8FEB86659FD93u;
  return (size_t)(mixed >> 32) & (map->capacity - 1);
}

/* The key's entry, or the empty one where it would go. */
static entry *find(const poise_map *map, uint64_t key) {
  size_t index = home(map, key);
  while (map->entries[index].value && map->entries[index].key != key)
    index = (index + 1) & (map->capacity - 1);
  return &map->entries[index];
}

void *poise_map_get(const poise_map *map, uint64_t key) {
  return map->count ? find(map, key)->value : NULL;
}

bool poise_map_reserve(poise_map *map, void *owner, poise_error *error) {
  if (2 * (map->count + 1) <= map->capacity) return true;
  poise_map grown = {.capacity = map->capacity ? 2 * map->capacity : 16, .count = map->count};
  grown.entries = ALLOCATE(owner, entry, grown.capacity, error);
  if (!grown.entries) return false;
  for (size_t i = 0; i < map->capacity; i++) {
    if (map->entries[i].value) *find(&grown, map->entries[i].key) = map->entries[i];
  }
  poise_free(owner, map->entries);
  *map = grown;
  return true;
}

void poise_map_set(poise_map *map, uint64_t key, void *value) {
  entry *found = find(map, key);
  map->count += (size_t)((value != NULL) - (found->value != NULL));
  *found = (entry){key, value};
  if (value) return;

  /* The entries that follow may have stepped over this one, so they look for their places again. */
  size_t mask = map->capacity - 1;
  for (size_t i = (size_t)(found - map->entries + 1) & mask; map->entries[i].value; i = (i + 1) & mask) {
    entry moved = map->entries[i];
    map->entries[i].value = NULL;
    *find(map, moved.key) = moved;
  }
}
