/* Compiles ../saxpy.ll for the first GPU, runs it through the HSA runtime and checks the result.
 *
 * This program compiles and links, but it has not been run on a GPU. docs/c.md has the commands. */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <hsa/hsa.h>
#include <wavelift.h>

enum { COUNT = 1000, GROUP_SIZE = 64 };

struct kernel {
    uint64_t descriptor;
    uint32_t kernarg_bytes, lds_bytes, scratch_bytes;
};

#define CHECK(call) check((call), #call)

static void check(hsa_status_t status, const char *what) {
    if (status == HSA_STATUS_SUCCESS) return;
    const char *cause = "unknown error";
    hsa_status_string(status, &cause);
    fprintf(stderr, "error: %s: %s\n", what, cause);
    exit(1);
}

/* The runtime's searches end with INFO_BREAK when the callback has found something. */
static void check_found(hsa_status_t status, const char *what) {
    if (status == HSA_STATUS_INFO_BREAK) return;
    check(status, what);
    fprintf(stderr, "error: there is no %s\n", what);
    exit(1);
}

/* Compiles a file of LLVM IR, and prints its errors or warnings. */
static wavelift_result *compile(const char *path, const char *processor) {
    static char text[1 << 16];
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(text, 1, sizeof text, file) : 0;
    if (!file || !feof(file)) {
        fprintf(stderr, "error: cannot read %s, which must be shorter than %zu bytes\n", path, sizeof text);
        exit(1);
    }
    fclose(file);

    /* Older runtimes, such as Debian 12's, load nothing later than version 4. */
    const char *flags[] = {"--mcpu", processor, "--code-object-version=4"};
    wavelift_result *result = wavelift_compile(path, text, size, flags, sizeof flags / sizeof *flags);
    const wavelift_diagnostic *diagnostic;
    for (size_t i = 0; (diagnostic = wavelift_result_diagnostic(result, i)); i++) {
        fprintf(stderr, "%s\n", diagnostic->rendered);
    }
    if (wavelift_result_status(result) != WAVELIFT_STATUS_OK) exit(1);
    return result;
}

/* Copies an argument of the first kernel to where the compiler expects it. */
static void set_argument(const wavelift_result *compiled, char *kernarg, size_t index, const void *value, size_t size) {
    const wavelift_parameter *parameter = wavelift_result_parameter(compiled, 0, index);
    if (!parameter || parameter->size != size) {
        fprintf(stderr, "error: the kernel has no parameter %zu of %zu bytes\n", index, size);
        exit(1);
    }
    memcpy(kernarg + parameter->offset, value, size);
}

static hsa_status_t take_gpu(hsa_agent_t agent, void *gpu) {
    hsa_device_type_t type;
    CHECK(hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &type));
    if (type != HSA_DEVICE_TYPE_GPU) return HSA_STATUS_SUCCESS;
    *(hsa_agent_t *)gpu = agent;
    return HSA_STATUS_INFO_BREAK;
}

/* Memory that can hold arguments, and that the host and the GPU both reach without copies. */
static hsa_status_t take_shared_region(hsa_region_t region, void *shared) {
    const uint32_t wanted = HSA_REGION_GLOBAL_FLAG_KERNARG | HSA_REGION_GLOBAL_FLAG_FINE_GRAINED;
    hsa_region_segment_t segment;
    uint32_t flags = 0;
    CHECK(hsa_region_get_info(region, HSA_REGION_INFO_SEGMENT, &segment));
    if (segment == HSA_REGION_SEGMENT_GLOBAL) CHECK(hsa_region_get_info(region, HSA_REGION_INFO_GLOBAL_FLAGS, &flags));
    if ((flags & wanted) != wanted) return HSA_STATUS_SUCCESS;
    *(hsa_region_t *)shared = region;
    return HSA_STATUS_INFO_BREAK;
}

static void *allocate_zeros(hsa_region_t region, size_t bytes) {
    void *memory;
    CHECK(hsa_memory_allocate(region, bytes, &memory));
    return memset(memory, 0, bytes);
}

static struct kernel load_kernel(hsa_agent_t gpu, hsa_code_object_reader_t reader, const char *name) {
    hsa_executable_t executable;
    CHECK(hsa_executable_create_alt(HSA_PROFILE_FULL, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, NULL, &executable));
    CHECK(hsa_executable_load_agent_code_object(executable, gpu, reader, NULL, NULL));
    CHECK(hsa_executable_freeze(executable, NULL));

    hsa_executable_symbol_t symbol;
    struct kernel kernel;
    CHECK(hsa_executable_get_symbol_by_name(executable, name, &gpu, &symbol));
    CHECK(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT, &kernel.descriptor));
    CHECK(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_KERNARG_SEGMENT_SIZE,
                                         &kernel.kernarg_bytes));
    CHECK(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE,
                                         &kernel.lds_bytes));
    CHECK(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE,
                                         &kernel.scratch_bytes));
    return kernel;
}

/* Runs enough work-groups for `items` work-items, and waits for them. */
static void dispatch(hsa_agent_t gpu, struct kernel kernel, void *kernarg, uint32_t items) {
    uint32_t queue_size;
    hsa_queue_t *queue;
    hsa_signal_t done;
    CHECK(hsa_agent_get_info(gpu, HSA_AGENT_INFO_QUEUE_MIN_SIZE, &queue_size));
    CHECK(hsa_queue_create(gpu, queue_size, HSA_QUEUE_TYPE_SINGLE, NULL, NULL, UINT32_MAX, UINT32_MAX, &queue));
    CHECK(hsa_signal_create(1, 0, NULL, &done));

    uint64_t index = hsa_queue_add_write_index_relaxed(queue, 1);
    hsa_kernel_dispatch_packet_t *packet = (hsa_kernel_dispatch_packet_t *)queue->base_address + index % queue->size;
    *packet = (hsa_kernel_dispatch_packet_t){
        .header = HSA_PACKET_TYPE_INVALID << HSA_PACKET_HEADER_TYPE,
        .setup = 1 << HSA_KERNEL_DISPATCH_PACKET_SETUP_DIMENSIONS,
        .workgroup_size_x = GROUP_SIZE,
        .workgroup_size_y = 1,
        .workgroup_size_z = 1,
        .grid_size_x = (items + GROUP_SIZE - 1) / GROUP_SIZE * GROUP_SIZE,
        .grid_size_y = 1,
        .grid_size_z = 1,
        .private_segment_size = kernel.scratch_bytes,
        .group_segment_size = kernel.lds_bytes,
        .kernel_object = kernel.descriptor,
        .kernarg_address = kernarg,
        .completion_signal = done,
    };
    /* The header hands the packet to the GPU, so it is written last. */
    uint16_t header = HSA_PACKET_TYPE_KERNEL_DISPATCH << HSA_PACKET_HEADER_TYPE |
                      HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
                      HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE;
    __atomic_store_n(&packet->header, header, __ATOMIC_RELEASE);
    hsa_signal_store_screlease(queue->doorbell_signal, (hsa_signal_value_t)index);

    /* A wait may end early. */
    while (hsa_signal_wait_scacquire(done, HSA_SIGNAL_CONDITION_EQ, 0, UINT64_MAX, HSA_WAIT_STATE_BLOCKED) != 0) {
    }
    CHECK(hsa_signal_destroy(done));
    CHECK(hsa_queue_destroy(queue));
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: %s saxpy.ll\n", argv[0]);
        return 2;
    }

    hsa_agent_t gpu;
    hsa_region_t region;
    hsa_code_object_reader_t reader;
    char processor[64];
    CHECK(hsa_init());
    check_found(hsa_iterate_agents(take_gpu, &gpu), "GPU");
    check_found(hsa_agent_iterate_regions(gpu, take_shared_region, &region), "memory that the host and GPU share");
    CHECK(hsa_agent_get_info(gpu, HSA_AGENT_INFO_NAME, processor));

    size_t code_size;
    wavelift_result *compiled = compile(argv[1], processor);
    const uint8_t *code = wavelift_result_bytes(compiled, &code_size);
    CHECK(hsa_code_object_reader_create_from_memory(code, code_size, &reader));
    struct kernel kernel = load_kernel(gpu, reader, "saxpy.kd");

    float *x = allocate_zeros(region, COUNT * sizeof *x), *y = allocate_zeros(region, COUNT * sizeof *y);
    for (int i = 0; i < COUNT; i++) {
        x[i] = (float)i;
        y[i] = 1;
    }
    /* Hidden arguments follow these. They stay zero, because this kernel reads none. */
    char *kernarg = allocate_zeros(region, kernel.kernarg_bytes);
    const float a = 2.5f;
    const uint32_t n = COUNT;
    set_argument(compiled, kernarg, 0, &a, sizeof a);
    set_argument(compiled, kernarg, 1, &x, sizeof x);
    set_argument(compiled, kernarg, 2, &y, sizeof y);
    set_argument(compiled, kernarg, 3, &n, sizeof n);
    dispatch(gpu, kernel, kernarg, COUNT);

    int wrong = 0;
    for (int i = 0; i < COUNT; i++) wrong += y[i] != 2.5f * (float)i + 1;
    printf("%d of %d results are wrong\n", wrong, COUNT);

    /* This frees the executable and the memory too. */
    CHECK(hsa_shut_down());
    wavelift_result_free(compiled);
    return wrong != 0;
}
