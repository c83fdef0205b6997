/* The bytes behind a URI: embedded, or in a file that the model is allowed to name. */
#include "gltf/reader.h"

#include "base/files.h"

#include <string.h>

enum { LONGEST_PATH = 4096 };

bool gltf_read_file(gltf_reader *reader, const char *path, gltf_bytes *out) {
  /* A file that is named many times is read, and adds to the allowance of work, once. */
  if (!gltf_spend(reader, (uint64_t)reader->file_count)) return false;
  for (int i = 0; i < reader->file_count; i++) {
    if (strcmp(reader->files[i].path, path) != 0) continue;
    *out = reader->files[i].bytes;
    return true;
  }
  poise_buffer buffer = {0};
  const char *kept_path = poise_copy_text(reader, path, reader->error);
  if (!kept_path || !RESERVE(reader, reader->files, (size_t)reader->file_count + 1, reader->error) ||
      !poise_read_file(&reader->context->files, path, reader, &buffer, reader->error)) {
    return false;
  }
  *out = (gltf_bytes){(const uint8_t *)buffer.bytes, buffer.size};
  reader->files[reader->file_count++] = (gltf_file){kept_path, *out};
  reader->input_size += buffer.size;
  return true;
}

/* ---- Embedded data ---- */

static bool is_embedded(const char *uri) {
  return strncmp(uri, "data:", 5) == 0;
}

static bool decode_embedded(gltf_reader *reader, const char *uri, gltf_bytes *out) {
  static const char mark[] = ";base64,";
  static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const char *text = strstr(uri, mark);
  if (!text) return FAIL(reader->error, "uri: embedded data must be base64");
  text += strlen(mark);
  uint8_t *bytes = ALLOCATE(reader, uint8_t, strlen(text) / 4 * 3 + 2, reader->error);
  if (!bytes) return false;

  int8_t values[256];
  memset(values, -1, sizeof values);
  for (int8_t i = 0; digits[i]; i++) values[(uint8_t)digits[i]] = i;

  size_t size = 0;
  uint32_t bits = 0;
  for (int held = 0; *text && *text != '='; text++) {
    if (values[(uint8_t)*text] < 0) return FAIL(reader->error, "uri: the embedded data is not valid base64");
    bits = bits << 6 | (uint32_t)values[(uint8_t)*text];
    held += 6;
    if (held < 8) continue;
    held -= 8;
    bytes[size++] = (uint8_t)(bits >> held);
  }
  *out = (gltf_bytes){bytes, size};
  return true;
}

/* ---- Paths ---- */

static int hex_value(char digit) {
  if (digit >= '0' && digit <= '9') return digit - '0';
  if (digit >= 'a' && digit <= 'f') return digit - 'a' + 10;
  return digit >= 'A' && digit <= 'F' ? digit - 'A' + 10 : -1;
}

/* Exporters also write paths as they are, so a stray % stays, as does %00, and a backslash is a slash. */
static void unescape(const char *uri, char *path) {
  for (; *uri; uri++, path++) {
    bool escaped = *uri == '%' && hex_value(uri[1]) >= 0 && hex_value(uri[2]) >= 0;
    int code = escaped ? 16 * hex_value(uri[1]) + hex_value(uri[2]) : 0;
    *path = (char)(code ? code : *uri);
    if (code) uri += 2;
    if (*path == '\\') *path = '/';
  }
  *path = 0;
}

/* Copies a relative path without its "." and "name/.." steps. Returns whether it still climbs out. */
static bool simplify(const char *from, char *to) {
  char *end = to, *floor = to; /* steps before the floor are ".." */
  while (*from) {
    size_t length = strcspn(from, "/");
    bool up = length == 2 && from[0] == '.' && from[1] == '.';
    bool stay = length == 0 || (length == 1 && from[0] == '.');
    if (up && end > floor) {
      while (end > floor && *--end != '/') continue;
    } else if (!stay) {
      if (end > to) *end++ = '/';
      memcpy(end, from, length);
      end += length;
      if (up) floor = end;
    }
    from += length;
    from += strspn(from, "/");
  }
  *end = 0;
  return floor > to;
}

static size_t folder_length(const char *path) {
  size_t length = strlen(path);
  while (length > 0 && path[length - 1] != '/' && path[length - 1] != '\\') length--;
  return length;
}

/* The checks come after unescaping and simplifying, so that no spelling gets round them. */
static bool resolve(gltf_reader *reader, const char *uri, char path[LONGEST_PATH]) {
  const char *model = reader->files[0].path;
  size_t folder = folder_length(model);
  if (folder + strlen(uri) >= LONGEST_PATH) {
    return FAIL(reader->error, "uri: the path is over the limit of %d bytes", LONGEST_PATH - 1);
  }
  char unescaped[LONGEST_PATH], simplified[LONGEST_PATH];
  unescape(uri, unescaped);
  bool climbs = simplify(unescaped, simplified), rooted = unescaped[0] == '/';
  const char *named = rooted ? unescaped : simplified;

  size_t first_step = strcspn(named, ":/");
  bool has_colon = named[first_step] == ':', has_drive = has_colon && first_step == 1;
  if ((has_colon && !has_drive) || (rooted && named[1] == '/')) {
    return FAIL(reader->error, "uri: \"%.200s\" is not a local path, and poise never uses the network", uri);
  }
  bool absolute = rooted || has_drive;
  if ((absolute || climbs) && !reader->options.allow_outside) {
    return FAIL(reader->error, "uri: \"%.200s\" is outside the model's folder: move it, or set allow_outside",
                uri);
  }
  if (absolute) folder = 0;
  memcpy(path, model, folder);
  memcpy(path + folder, named, strlen(named) + 1);
  return true;
}

bool gltf_read_uri(gltf_reader *reader, const char *uri, gltf_bytes *out) {
  if (is_embedded(uri)) return decode_embedded(reader, uri, out);
  char path[LONGEST_PATH];
  return resolve(reader, uri, path) && gltf_read_file(reader, path, out);
}

bool gltf_read_optional_uri(gltf_reader *reader, const char *uri, gltf_bytes *out) {
  if (is_embedded(uri)) return decode_embedded(reader, uri, out);
  *out = (gltf_bytes){0};
  char path[LONGEST_PATH];
  const poise_files *files = &reader->context->files;
  poise_file_info info;
  if (!gltf_spend(reader, strlen(uri))) return false;
  bool present = resolve(reader, uri, path) && files->find(files->user, path, &info, reader->error);
  return !present || gltf_read_file(reader, path, out);
}
