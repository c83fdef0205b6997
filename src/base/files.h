#ifndef POISE_BASE_FILES_H
#define POISE_BASE_FILES_H

#include <poise/context.h>

#define POISE_MAX_FILE_SIZE ((uint64_t)512 << 20)

/* Memory for a file's contents, with a zero byte after them. Start it zeroed; it can be used again. */
typedef struct poise_buffer {
  char *bytes;
  size_t size;
} poise_buffer;

/* Reads a whole file into memory that `owner` owns. The error names the path. */
bool poise_read_file(const poise_files *files, const char *path, void *owner, poise_buffer *buffer,
                     poise_error *error);

#endif
