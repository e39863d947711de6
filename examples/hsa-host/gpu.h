/* The least that a host needs from the HSA runtime: one GPU, memory that it shares with the host, and launches.
 *
 * Any failure ends the program with a message. Nothing here has been run on a GPU. */

#ifndef GPU_H
#define GPU_H

#include <stddef.h>
#include <stdint.h>

#include <hsa/hsa.h>
#include <wavelift.h>

/* Older runtimes, such as Debian 12's, load nothing later. In this version the hidden arguments may all be zero. */
#define CODE_OBJECT_FLAG "--code-object-version=4"

/* The scratch that each work-item gets besides, where a kernel's stack has no fixed size. */
enum { DYNAMIC_STACK_BYTES = 4096 };

struct gpu {
    hsa_agent_t agent;
    hsa_region_t shared_region;
    /* Such as "gfx1100". */
    char processor[64];
};

/* Starts the runtime and takes its first GPU. ROCR_VISIBLE_DEVICES chooses another. */
struct gpu gpu_open(void);

/* Ends the runtime, which frees all that came from it. */
void gpu_close(void);

/* Zeroed memory that the host and the GPU both reach without copies. It can hold arguments too. */
void *gpu_allocate(const struct gpu *gpu, size_t bytes);

/* Loads the compiled code, runs one of its kernels in one dimension, and waits for it. */
void gpu_launch(const struct gpu *gpu, const wavelift_result *compiled, const wavelift_kernel *kernel, void *kernarg,
                uint32_t groups, uint16_t group_size);

#endif
