#include "files.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

char *read_file(const char *path, size_t *size) {
    struct stat status;
    FILE *file = fopen(path, "rb");
    if (!file || stat(path, &status) != 0) err(1, "cannot read %s", path);
    *size = (size_t)status.st_size;
    char *bytes = malloc(*size + 1);
    if (!bytes || fread(bytes, 1, *size, file) != *size) err(1, "cannot read %s", path);
    fclose(file);
    return bytes;
}

void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0) err(1, "cannot write %s", path);
}

wavelift_result *compile_file(const char *path, const char *const *flags, size_t flag_count) {
    size_t size;
    char *text = read_file(path, &size);
    wavelift_result *result = wavelift_compile(path, text, size, flags, flag_count);
    free(text);
    return result;
}
