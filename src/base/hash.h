#ifndef POISE_BASE_HASH_H
#define POISE_BASE_HASH_H

#include <stdint.h>
#include <string.h>

/* Tells whether contents have changed. It goes a word at a time, since a whole model may pass through it. */
static inline uint64_t poise_hash(const void *bytes, size_t size) {
  uint64_t hash = size;
  for (size_t at = 0; at < size; at += sizeof hash) {
    uint64_t word = 0;
    memcpy(&word, (const char *)bytes + at, size - at < sizeof word ? size - at : sizeof word);
    hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
    hash ^= hash >> 29;
  }
  return hash * 0xbf58476d1ce4e5b9u;
}

#endif
