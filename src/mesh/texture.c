#include "mesh/texture.h"

#include "base/object.h"

#include <string.h>

struct poise_texture {
  poise_object object;
  const char *bytes;
  size_t size;
};

poise_texture *poise_texture_create(const void *sibling, const void *bytes, size_t size, poise_error *error) {
  poise_texture *texture = poise_object_create_like(sibling, sizeof *texture, error);
  if (!texture) return NULL;
  texture->bytes = poise_copy(texture, bytes, size, 1, error);
  texture->size = size;
  return poise_built(texture, texture->bytes != NULL);
}

const void *poise_texture_bytes(const poise_texture *texture, size_t *size) {
  *size = texture->size;
  return texture->bytes;
}

static bool has_mark(const poise_texture *texture, size_t offset, const char *mark) {
  size_t length = strlen(mark);
  return texture->size >= offset + length && memcmp(texture->bytes + offset, mark, length) == 0;
}

/* glTF names the type only for some images. */
const char *poise_texture_type(const poise_texture *texture) {
  if (has_mark(texture, 0, "\x89PNG")) return "image/png";
  if (has_mark(texture, 0, "\xff\xd8\xff")) return "image/jpeg";
  if (has_mark(texture, 8, "WEBP")) return "image/webp";
  if (has_mark(texture, 1, "KTX 20")) return "image/ktx2";
  return "application/octet-stream";
}
