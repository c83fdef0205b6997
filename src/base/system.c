/* Three parts: what POSIX does its own way, the same for Windows, and what is built on either. */
#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier)
#include "base/system.h"

#include "base/error.h"
#include "base/object.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifndef _WIN32
#include <dirent.h>
#include <pthread.h>
#include <time.h>
typedef pthread_t native_thread;
typedef pthread_mutex_t native_lock;
typedef pthread_cond_t native_condition;
#else
#include <windows.h>
typedef HANDLE native_thread;
typedef SRWLOCK native_lock;
typedef CONDITION_VARIABLE native_condition;
#endif

struct poise_thread {
  poise_object object;
  native_thread native;
  void (*run)(void *);
  void *argument;
};

struct poise_monitor {
  poise_object object;
  native_lock lock;
  native_condition conditions[POISE_CONDITIONS];
};

static bool fail_with_errno(poise_error *error) {
  return FAIL(error, "%s", strerror(errno));
}

#ifndef _WIN32 /* ---- POSIX ---- */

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
  if (stat(path, &status) != 0) return fail_with_errno(error);
  /* Reading a pipe or a device could block for ever. */
  if (!S_ISREG(status.st_mode)) return FAIL(error, "not a file");
  uint64_t nanoseconds = (uint64_t)status.st_mtim.tv_sec * 1000000000u + (uint64_t)status.st_mtim.tv_nsec;
  *info = (poise_file_info){.size = (uint64_t)status.st_size, .stamp = nanoseconds * 31 + status.st_ino};
  return true;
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

static int open_file(const char *path, int flags) {
  return open(path, flags | O_CLOEXEC, 0666);
}

static bool is_read_only(const char *path) {
  return access(path, F_OK) == 0 && access(path, W_OK) != 0;
}

/* Gives a file the permissions of `original`, if there is one, and waits until it is on the disk. */
static bool settle_file(int file, const char *original) {
  struct stat status;
  return (stat(original, &status) != 0 || fchmod(file, status.st_mode & 0777) == 0) && fsync(file) == 0;
}

static void remove_file(const char *path) {
  unlink(path);
}

bool poise_replace_file(const char *from, const char *to, poise_error *error) {
  return rename(from, to) == 0 || fail_with_errno(error);
}

bool poise_make_folder(const char *path, poise_error *error) {
  return mkdir(path, 0777) == 0 || errno == EEXIST || fail_with_errno(error);
}

bool poise_real_path(const char *path, char real[POISE_PATH_SIZE], poise_error *error) {
  _Static_assert(POISE_PATH_SIZE >= PATH_MAX, "realpath fills up to PATH_MAX bytes");
  return realpath(path, real) || fail_with_errno(error);
}

double poise_clock(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void *enter_thread(void *object) {
  const poise_thread *thread = object;
  thread->run(thread->argument);
  return NULL;
}

static bool start_thread(poise_thread *thread) {
  return pthread_create(&thread->native, NULL, enter_thread, thread) == 0;
}

static void join_thread(void *object) {
  pthread_join(((poise_thread *)object)->native, NULL);
}

static void close_monitor(void *object) {
  poise_monitor *monitor = object;
  for (int i = 0; i < POISE_CONDITIONS; i++) pthread_cond_destroy(&monitor->conditions[i]);
  pthread_mutex_destroy(&monitor->lock);
}

static void open_monitor(poise_monitor *monitor) {
  pthread_mutex_init(&monitor->lock, NULL);
  for (int i = 0; i < POISE_CONDITIONS; i++) pthread_cond_init(&monitor->conditions[i], NULL);
  monitor->object.finish = close_monitor;
}

void poise_monitor_lock(poise_monitor *monitor) {
  pthread_mutex_lock(&monitor->lock);
}

void poise_monitor_unlock(poise_monitor *monitor) {
  pthread_mutex_unlock(&monitor->lock);
}

void poise_monitor_wait(poise_monitor *monitor, int condition) {
  pthread_cond_wait(&monitor->conditions[condition], &monitor->lock);
}

void poise_monitor_wake_all(poise_monitor *monitor, int condition) {
  pthread_cond_broadcast(&monitor->conditions[condition]);
}

#else /* ---- Windows ---- */

static void *heap_allocate(void *user, size_t size, size_t alignment) {
  (void)user;
  return _aligned_malloc(size, alignment);
}

static void heap_free(void *user, void *memory) {
  (void)user;
  _aligned_free(memory);
}

/* A path that cannot be converted becomes the empty one, which every call refuses. */
static wchar_t *widen(const char *path, wchar_t wide[POISE_PATH_SIZE]) {
  if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, POISE_PATH_SIZE)) wide[0] = 0;
  return wide;
}

#define WIDE(path) widen(path, (wchar_t[POISE_PATH_SIZE]){0})

static bool narrow(const wchar_t *wide, char text[POISE_PATH_SIZE]) {
  return WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, POISE_PATH_SIZE, NULL, NULL) > 0;
}

static bool fail_with_last_error(poise_error *error) {
  wchar_t wide[POISE_PATH_SIZE] = L"it failed";
  char text[POISE_PATH_SIZE] = "";
  DWORD flags = FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS;
  FormatMessageW(flags, NULL, GetLastError(), 0, wide, POISE_PATH_SIZE, NULL);
  narrow(wide, text);
  return FAIL(error, "%.*s", (int)strcspn(text, "\r\n"), text);
}

/* Opens a file or a folder only to ask about it, following links, and in nobody's way. */
static HANDLE look_at(const char *path) {
  DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
  return CreateFileW(WIDE(path), 0, sharing, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

static bool disk_find(void *user, const char *path, poise_file_info *info, poise_error *error) {
  (void)user;
  HANDLE file = look_at(path);
  if (file == INVALID_HANDLE_VALUE) return fail_with_last_error(error);
  BY_HANDLE_FILE_INFORMATION status;
  bool is_file = GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &status) &&
                 !(status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY);
  CloseHandle(file);
  if (!is_file) return FAIL(error, "not a file");
  uint64_t ticks =
      (uint64_t)status.ftLastWriteTime.dwHighDateTime << 32 | status.ftLastWriteTime.dwLowDateTime;
  info->size = (uint64_t)status.nFileSizeHigh << 32 | status.nFileSizeLow;
  info->stamp = ticks * 31 + status.nFileIndexLow;
  return true;
}

static bool disk_list(void *user, const char *folder, poise_visit_name *visit, void *visitor) {
  (void)user;
  char pattern[POISE_PATH_SIZE], name[POISE_PATH_SIZE];
  if (snprintf(pattern, sizeof pattern, "%s/*", folder) >= (int)sizeof pattern) return false;
  WIN32_FIND_DATAW entry;
  HANDLE entries = FindFirstFileW(WIDE(pattern), &entry);
  if (entries == INVALID_HANDLE_VALUE) return false;
  do {
    if (narrow(entry.cFileName, name) && strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
      visit(visitor, name);
  } while (FindNextFileW(entries, &entry));
  FindClose(entries);
  return true;
}

static int open_file(const char *path, int flags) {
  return _wopen(WIDE(path), flags | O_BINARY | O_NOINHERIT, S_IREAD | S_IWRITE);
}

static bool is_read_only(const char *path) {
  return _waccess(WIDE(path), F_OK) == 0 && _waccess(WIDE(path), W_OK) != 0;
}

/* A new file takes its permissions from its folder. */
static bool settle_file(int file, const char *original) {
  (void)original;
  return _commit(file) == 0;
}

static void remove_file(const char *path) {
  _wunlink(WIDE(path));
}

bool poise_replace_file(const char *from, const char *to, poise_error *error) {
  return MoveFileExW(WIDE(from), WIDE(to), MOVEFILE_REPLACE_EXISTING) || fail_with_last_error(error);
}

/* Asked first, as a drive's name is refused in other words than a folder's. */
bool poise_make_folder(const char *path, poise_error *error) {
  return _waccess(WIDE(path), F_OK) == 0 || CreateDirectoryW(WIDE(path), NULL) || fail_with_last_error(error);
}

bool poise_real_path(const char *path, char real[POISE_PATH_SIZE], poise_error *error) {
  HANDLE file = look_at(path);
  if (file == INVALID_HANDLE_VALUE) return fail_with_last_error(error);
  wchar_t wide[POISE_PATH_SIZE];
  DWORD length = GetFinalPathNameByHandleW(file, wide, POISE_PATH_SIZE, 0);
  CloseHandle(file);
  if (length == 0 || length >= POISE_PATH_SIZE) return FAIL(error, "its full path cannot be found");

  /* It is \\?\C:\folder or \\?\UNC\server\folder, and only the plain forms take forward slashes. */
  wchar_t *plain = wide + 4;
  if (wcsncmp(plain, L"UNC\\", 4) == 0) *(plain += 2) = L'\\';
  for (wchar_t *slash = plain; (slash = wcschr(slash, L'\\'));) *slash = L'/';
  return narrow(plain, real) || fail_with_last_error(error);
}

double poise_clock(void) {
  LARGE_INTEGER now, rate;
  QueryPerformanceCounter(&now);
  QueryPerformanceFrequency(&rate);
  return (double)now.QuadPart / (double)rate.QuadPart;
}

static DWORD WINAPI enter_thread(void *object) {
  const poise_thread *thread = object;
  thread->run(thread->argument);
  return 0;
}

static bool start_thread(poise_thread *thread) {
  thread->native = CreateThread(NULL, 0, enter_thread, thread, 0, NULL);
  return thread->native != NULL;
}

static void join_thread(void *object) {
  const poise_thread *thread = object;
  WaitForSingleObject(thread->native, INFINITE);
  CloseHandle(thread->native);
}

static void open_monitor(poise_monitor *monitor) {
  InitializeSRWLock(&monitor->lock);
  for (int i = 0; i < POISE_CONDITIONS; i++) InitializeConditionVariable(&monitor->conditions[i]);
}

void poise_monitor_lock(poise_monitor *monitor) {
  AcquireSRWLockExclusive(&monitor->lock);
}

void poise_monitor_unlock(poise_monitor *monitor) {
  ReleaseSRWLockExclusive(&monitor->lock);
}

void poise_monitor_wait(poise_monitor *monitor, int condition) {
  SleepConditionVariableSRW(&monitor->conditions[condition], &monitor->lock, INFINITE, 0);
}

void poise_monitor_wake_all(poise_monitor *monitor, int condition) {
  WakeAllConditionVariable(&monitor->conditions[condition]);
}

#endif /* ---- Either ---- */

/* Windows counts the bytes of one call in an int. */
static unsigned at_one_go(size_t size) {
  return size < INT_MAX ? (unsigned)size : INT_MAX;
}

/* Not stdio, which allocates: watching files must not. */
static bool disk_read(void *user, const char *path, void *buffer, size_t size, poise_error *error) {
  (void)user;
  int file = open_file(path, O_RDONLY);
  if (file < 0) return fail_with_errno(error);
  size_t done = 0;
  ssize_t count = 0;
  while (done < size && (count = read(file, (char *)buffer + done, at_one_go(size - done))) > 0)
    done += (size_t)count;
  if (done < size) poise_report(error, "%s", count < 0 ? strerror(errno) : "it shrank while being read");
  close(file);
  return done == size;
}

static bool write_all(int file, const char *bytes, size_t size) {
  ssize_t count = 0;
  for (size_t done = 0; done < size && count >= 0; done += (size_t)count)
    count = write(file, bytes + done, at_one_go(size - done));
  return count >= 0;
}

bool poise_draft_file(const char *path, const void *bytes, size_t size, poise_draft *draft,
                      poise_error *error) {
  if (strlen(path) >= sizeof draft->target) return FAIL(error, "%s", strerror(ENAMETOOLONG));
  if (is_read_only(path)) return fail_with_errno(error);
  if (!poise_real_path(path, draft->target, error)) snprintf(draft->target, sizeof draft->target, "%s", path);
  snprintf(draft->path, sizeof draft->path, "%s.%d~", draft->target, (int)getpid());

  int file = open_file(draft->path, O_WRONLY | O_CREAT | O_EXCL);
  if (file < 0) return fail_with_errno(error);
  bool written = (write_all(file, bytes, size) && settle_file(file, path)) || fail_with_errno(error);
  close(file);
  if (!written) remove_file(draft->path);
  return written;
}

poise_thread *poise_thread_start(const void *sibling, void (*run)(void *), void *argument,
                                 poise_error *error) {
  poise_thread *thread = poise_object_create_like(sibling, sizeof *thread, error);
  if (!thread) return NULL;
  thread->run = run;
  thread->argument = argument;
  bool started = start_thread(thread) || FAIL(error, "a thread could not be started");
  if (started) thread->object.finish = join_thread;
  return poise_built(thread, started);
}

poise_monitor *poise_monitor_create(const void *sibling, poise_error *error) {
  poise_monitor *monitor = poise_object_create_like(sibling, sizeof *monitor, error);
  if (monitor) open_monitor(monitor);
  return monitor;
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
