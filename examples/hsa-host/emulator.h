/* Runs a kernel on the emulator, through the `wavelift` command on the PATH. */

#ifndef EMULATOR_H
#define EMULATOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct emulation {
    const void *code;
    size_t code_size;
    const char *kernel;
    uint32_t work_items;
    uint32_t group_size;
    uint32_t dynamic_stack_bytes;
    /* The kernel's one argument, which takes the results too. */
    void *buffer;
    size_t buffer_size;
};

/* Returns false if the kernel faults. The emulator has then said why, on standard error. */
bool emulate(struct emulation launch);

#endif
