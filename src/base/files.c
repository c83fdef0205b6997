#include "base/files.h"

#include "base/error.h"
#include "base/object.h"

static bool read_whole(const poise_files *files, const char *path, void *owner, poise_buffer *buffer,
                       poise_error *error) {
  poise_file_info info;
  if (!files->find(files->user, path, &info, error)) return false;
  if (info.size > POISE_MAX_FILE_SIZE) {
    return FAIL(error, "the file is over the limit of %d MB", (int)(POISE_MAX_FILE_SIZE >> 20));
  }
  if (!RESERVE(owner, buffer->bytes, info.size + 1, error)) return false;
  buffer->size = info.size;
  buffer->bytes[info.size] = 0;
  return files->read(files->user, path, buffer->bytes, buffer->size, error);
}

bool poise_read_file(const poise_files *files, const char *path, void *owner, poise_buffer *buffer,
                     poise_error *error) {
  if (read_whole(files, path, owner, buffer, error)) return true;
  poise_locate(error, "%s", path);
  return false;
}
