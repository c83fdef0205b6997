/* A hash table from numbers to pointers. It starts zeroed, and its memory belongs to an owner. */
#ifndef POISE_CAPE_MAP_H
#define POISE_CAPE_MAP_H

#include <poise/context.h>

typedef struct poise_map {
  struct poise_map_entry *entries;
  size_t capacity, count;
} poise_map;

static inline uint64_t map_key(int x, int z) {
  return (uint64_t)(uint32_t)x << 32 | (uint32_t)z;
}

/* NULL if there is none. */
void *poise_map_get(const poise_map *map, uint64_t key);

/* Makes room for one more key. */
bool poise_map_reserve(poise_map *map, void *owner, poise_error *error);

/* A new key needs its room reserved first. NULL removes a key. */
void poise_map_set(poise_map *map, uint64_t key, void *value);

#endif
