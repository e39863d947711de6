/* Compiles test kernels for the first GPU, runs each there and on the emulator, and compares the results.
 *
 * A test kernel has one parameter, a buffer of random words, and one right result. Each work-item has a record of 16
 * words in the buffer, and one more record at the end is for all of them.
 *
 * This program has not been run on a GPU. The script `check` builds and runs it. */

#include <err.h>
#include <stdio.h>
#include <string.h>

#include "emulator.h"
#include "files.h"
#include "gpu.h"

enum {
    GROUPS = 8,
    GROUP_SIZE = 128,
    RECORD_WORDS = 16,
    WORDS = (GROUPS * GROUP_SIZE + 1) * RECORD_WORDS,
    BUFFER_BYTES = WORDS * sizeof(uint32_t),
};

/* Each gives other code for the same kernel. The last one changes nothing before RDNA. */
static const char *const VARIANTS[] = {"--opt-level=2", "--opt-level=0", "--max-vgprs=48", "--mattr=+wavefrontsize64"};

struct tally {
    int same, failed, skipped;
};

/* Marsaglia's xorshift, so that every machine has the same input. */
static void fill(uint32_t *words) {
    uint32_t state = 1;
    for (int i = 0; i < WORDS; i++) {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
        words[i] = state;
    }
}

static bool takes_one_buffer(const wavelift_result *compiled, size_t kernel) {
    const wavelift_parameter *first = wavelift_result_parameter(compiled, kernel, 0);
    const wavelift_parameter *second = wavelift_result_parameter(compiled, kernel, 1);
    bool is_last = !second || second->kind == WAVELIFT_PARAMETER_KIND_HIDDEN;
    return first && first->kind == WAVELIFT_PARAMETER_KIND_BUFFER && is_last;
}

/* Ends the line that names the kernel with its verdict. */
static bool agrees(const struct gpu *gpu, const wavelift_result *compiled, const wavelift_kernel *kernel) {
    static uint32_t expected[WORDS];
    fill(expected);
    struct emulation emulation = {
        .kernel = kernel->name,
        .work_items = GROUPS * GROUP_SIZE,
        .group_size = GROUP_SIZE,
        .dynamic_stack_bytes = DYNAMIC_STACK_BYTES,
        .buffer = expected,
        .buffer_size = BUFFER_BYTES,
    };
    emulation.code = wavelift_result_bytes(compiled, &emulation.code_size);
    /* The emulator goes first, because code that faults there could hang the GPU. */
    if (!emulate(emulation)) {
        puts("FAULTS on the emulator");
        return false;
    }

    uint32_t *found = gpu_allocate(gpu, BUFFER_BYTES);
    void *kernarg = gpu_allocate(gpu, kernel->kernarg_bytes);
    fill(found);
    memcpy(kernarg, &found, sizeof found);
    gpu_launch(gpu, compiled, kernel, kernarg, GROUPS, GROUP_SIZE);

    for (int i = 0; i < WORDS; i++) {
        if (found[i] == expected[i]) continue;
        printf("DIFFERS first in word %d of record %d: 0x%08x on the GPU, 0x%08x on the emulator\n", i % RECORD_WORDS,
               i / RECORD_WORDS, found[i], expected[i]);
        return false;
    }
    puts("same");
    return true;
}

static void compare_kernels(const struct gpu *gpu, const wavelift_result *compiled, const char *path,
                            const char *variant, struct tally *tally) {
    const wavelift_kernel *kernel;
    for (size_t i = 0; (kernel = wavelift_result_kernel(compiled, i)); i++) {
        if (!takes_one_buffer(compiled, i)) errx(2, "%s: `%s` must take one buffer and nothing else", path, kernel->name);
        /* If the GPU hangs, this says where. */
        printf("%s, %s, %s: ", path, kernel->name, variant);
        fflush(stdout);
        if (agrees(gpu, compiled, kernel)) {
            tally->same++;
        } else {
            tally->failed++;
        }
    }
}

static void compare_file(const struct gpu *gpu, const char *path, const char *variant, struct tally *tally) {
    const char *flags[] = {"--mcpu", gpu->processor, CODE_OBJECT_FLAG, variant};
    wavelift_result *compiled = compile_file(path, flags, sizeof flags / sizeof *flags);
    switch (wavelift_result_status(compiled)) {
    case WAVELIFT_STATUS_OK:
        compare_kernels(gpu, compiled, path, variant, tally);
        break;
    case WAVELIFT_STATUS_UNSUPPORTED:
        printf("%s, %s: skipped, as %s\n", path, variant, wavelift_result_diagnostic(compiled, 0)->message);
        tally->skipped++;
        break;
    default:
        printf("%s, %s: DOES NOT COMPILE\n%s\n", path, variant, wavelift_result_diagnostic(compiled, 0)->rendered);
        tally->failed++;
    }
    wavelift_result_free(compiled);
}

int main(int argc, char **argv) {
    if (argc < 2) errx(2, "usage: %s KERNELS.ll...", argv[0]);

    struct gpu gpu = gpu_open();
    struct tally tally = {0};
    for (int file = 1; file < argc; file++) {
        for (size_t i = 0; i < sizeof VARIANTS / sizeof *VARIANTS; i++) compare_file(&gpu, argv[file], VARIANTS[i], &tally);
    }
    gpu_close();

    printf("wavelift %s on %s: %d the same, %d failed, %d skipped\n", wavelift_version(), gpu.processor, tally.same,
           tally.failed, tally.skipped);
    return tally.failed != 0 || tally.same == 0;
}
