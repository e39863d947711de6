/* Whole files, and files of LLVM IR. A file that cannot be read or written ends the program with a message. */

#ifndef FILES_H
#define FILES_H

#include <stddef.h>

#include <wavelift.h>

/* The caller frees the bytes. */
char *read_file(const char *path, size_t *size);

void write_file(const char *path, const void *bytes, size_t size);

/* The caller checks the status and frees the result. */
wavelift_result *compile_file(const char *path, const char *const *flags, size_t flag_count);

#endif
