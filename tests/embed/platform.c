#include "platform.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATH_SIZE = 4096 };

static void *allocate(void *user, size_t size, size_t alignment) {
  platform *host = user;
  void *memory = aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
  host->allocations++;
  host->live += memory != NULL;
  return memory;
}

static void release(void *user, void *memory) {
  platform *host = user;
  host->live--;
  free(memory);
}

/* Whatever is not under "data" is nowhere. */
static const char *locate(const platform *host, const char *path, char found[PATH_SIZE]) {
  if (strncmp(path, "data", strlen("data")) != 0) return "";
  snprintf(found, PATH_SIZE, "%s%s", host->archive, path + strlen("data"));
  return found;
}

static bool find_file(void *user, const char *path, poise_file_info *info, poise_error *error) {
  poise_files disk = poise_default_context().files;
  char found[PATH_SIZE];
  return disk.find(disk.user, locate(user, path, found), info, error);
}

static bool read_file(void *user, const char *path, void *buffer, size_t size, poise_error *error) {
  poise_files disk = poise_default_context().files;
  char found[PATH_SIZE];
  return disk.read(disk.user, locate(user, path, found), buffer, size, error);
}

static bool list_folder(void *user, const char *folder, poise_visit_name *visit, void *visitor) {
  poise_files disk = poise_default_context().files;
  char found[PATH_SIZE];
  return disk.list(disk.user, locate(user, folder, found), visit, visitor);
}

poise_context platform_context(platform *host) {
  poise_context context = poise_default_context();
  context.allocator = (poise_allocator){allocate, release, host};
  context.files = (poise_files){find_file, read_file, list_folder, host};
  return context;
}
