#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier)
#include "base/system.h"

#include "base/error.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static void *heap_allocate(void *user, size_t size, size_t alignment) {
  (void)user;
  void *memory;
  return posix_memalign(&memory, alignment, size) == 0 ? memory : NULL;
}

static void heap_free(void *user, void *memory) {
  (void)user;
  free(memory);
}

static bool disk_find(void *user, const char *path, poise_file_info *info, poise_error *error) {
  (void)user;
  struct stat status;
  if (stat(path, &status) != 0) return FAIL(error, "%s", strerror(errno));
  /* Reading a pipe or a device could block for ever. */
  if (!S_ISREG(status.st_mode)) return FAIL(error, "not a file");
  uint64_t nanoseconds = (uint64_t)status.st_mtim.tv_sec * 1000000000u + (uint64_t)status.st_mtim.tv_nsec;
  *info = (poise_file_info){.size = (uint64_t)status.st_size, .stamp = nanoseconds * 31 + status.st_ino};
  return true;
}

/* Not stdio, which allocates: watching files must not. */
static bool disk_read(void *user, const char *path, void *buffer, size_t size, poise_error *error) {
  (void)user;
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return FAIL(error, "%s", strerror(errno));
  size_t done = 0;
  ssize_t count = 0;
  while (done < size && (count = read(file, (char *)buffer + done, size - done)) > 0) done += (size_t)count;
  if (done < size) poise_report(error, "%s", count < 0 ? strerror(errno) : "it shrank while being read");
  close(file);
  return done == size;
}

static bool disk_list(void *user, const char *folder, poise_visit_name *visit, void *visitor) {
  (void)user;
  DIR *entries = opendir(folder);
  if (!entries) return false;
  for (const struct dirent *entry; (entry = readdir(entries));) {
    if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) visit(visitor, entry->d_name);
  }
  closedir(entries);
  return true;
}

static bool write_all(int file, const char *bytes, size_t size) {
  ssize_t count = 0;
  for (size_t done = 0; done < size && count >= 0; done += (size_t)count)
    count = write(file, bytes + done, size - done);
  return count >= 0 && fsync(file) == 0;
}

bool poise_draft_file(const char *path, const void *bytes, size_t size, poise_draft *draft,
                      poise_error *error) {
  struct stat status;
  bool exists = stat(path, &status) == 0;
  if (exists && access(path, W_OK) != 0) return FAIL(error, "%s", strerror(errno));
  char *real = realpath(path, NULL);
  int length = snprintf(draft->target, sizeof draft->target, "%s", real ? real : path);
  free(real);
  if (length >= (int)sizeof draft->target) return FAIL(error, "%s", strerror(ENAMETOOLONG));
  snprintf(draft->path, sizeof draft->path, "%s.%d~", draft->target, (int)getpid());

  int file = open(draft->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file < 0) return FAIL(error, "%s", strerror(errno));
  bool written = (!exists || fchmod(file, status.st_mode & 0777) == 0) && write_all(file, bytes, size);
  if (!written) {
    poise_report(error, "%s", strerror(errno));
    unlink(draft->path);
  }
  close(file);
  return written;
}

bool poise_make_folder(const char *path, poise_error *error) {
  return mkdir(path, 0777) == 0 || errno == EEXIST || FAIL(error, "%s", strerror(errno));
}

bool poise_real_path(const char *path, char real[POISE_PATH_SIZE], poise_error *error) {
  _Static_assert(POISE_PATH_SIZE >= PATH_MAX, "realpath fills up to PATH_MAX bytes");
  return realpath(path, real) || FAIL(error, "%s", strerror(errno));
}

static poise_isa best_isa(void) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return POISE_ISA_AVX2;
#endif
  return POISE_ISA_BASELINE;
}

poise_context poise_default_context(void) {
  return (poise_context){
      .allocator = {.allocate = heap_allocate, .free = heap_free},
      .files = {.find = disk_find, .read = disk_read, .list = disk_list},
      .isa = best_isa(),
  };
}

double poise_clock(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
