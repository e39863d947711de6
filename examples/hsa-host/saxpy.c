/* Compiles ../saxpy.ll for the first GPU, runs it through the HSA runtime and checks the result.
 *
 * This program has not been run on a GPU. docs/library.md has the commands. */

#include <err.h>
#include <stdio.h>
#include <string.h>

#include "files.h"
#include "gpu.h"

enum { COUNT = 1000, GROUP_SIZE = 64 };

/* Copies an argument of the first kernel to where the compiler expects it. */
static void set_argument(const wavelift_result *compiled, char *kernarg, size_t index, const void *value, size_t size) {
    const wavelift_parameter *parameter = wavelift_result_parameter(compiled, 0, index);
    if (!parameter || parameter->size != size) errx(1, "the kernel has no parameter %zu of %zu bytes", index, size);
    memcpy(kernarg + parameter->offset, value, size);
}

int main(int argc, char **argv) {
    if (argc != 2) errx(2, "usage: %s saxpy.ll", argv[0]);

    struct gpu gpu = gpu_open();
    const char *flags[] = {"--mcpu", gpu.processor, CODE_OBJECT_FLAG};
    wavelift_result *compiled = compile_file(argv[1], flags, sizeof flags / sizeof *flags);
    const wavelift_diagnostic *diagnostic;
    for (size_t i = 0; (diagnostic = wavelift_result_diagnostic(compiled, i)); i++) {
        fprintf(stderr, "%s\n", diagnostic->rendered);
    }
    const wavelift_kernel *kernel = wavelift_result_kernel(compiled, 0);
    if (!kernel) errx(1, "%s gave no kernel", argv[1]);

    float *x = gpu_allocate(&gpu, COUNT * sizeof *x);
    float *y = gpu_allocate(&gpu, COUNT * sizeof *y);
    for (int i = 0; i < COUNT; i++) {
        x[i] = (float)i;
        y[i] = 1;
    }
    char *kernarg = gpu_allocate(&gpu, kernel->kernarg_bytes);
    const float a = 2.5f;
    const uint32_t n = COUNT;
    set_argument(compiled, kernarg, 0, &a, sizeof a);
    set_argument(compiled, kernarg, 1, &x, sizeof x);
    set_argument(compiled, kernarg, 2, &y, sizeof y);
    set_argument(compiled, kernarg, 3, &n, sizeof n);
    gpu_launch(&gpu, compiled, kernel, kernarg, (COUNT + GROUP_SIZE - 1) / GROUP_SIZE, GROUP_SIZE);

    int wrong = 0;
    for (int i = 0; i < COUNT; i++) wrong += y[i] != 2.5f * (float)i + 1;
    printf("%d of %d results are wrong\n", wrong, COUNT);

    gpu_close();
    wavelift_result_free(compiled);
    return wrong != 0;
}
