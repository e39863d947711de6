#include "gpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

static hsa_status_t take_gpu(hsa_agent_t agent, void *gpu) {
    hsa_device_type_t type;
    CHECK(hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &type));
    if (type != HSA_DEVICE_TYPE_GPU) return HSA_STATUS_SUCCESS;
    *(hsa_agent_t *)gpu = agent;
    return HSA_STATUS_INFO_BREAK;
}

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

struct gpu gpu_open(void) {
    struct gpu gpu;
    check(hsa_init(), "the HSA runtime did not start, and needs an AMD GPU and the right to use /dev/kfd");
    check_found(hsa_iterate_agents(take_gpu, &gpu.agent), "GPU");
    check_found(hsa_agent_iterate_regions(gpu.agent, take_shared_region, &gpu.shared_region),
                "memory that the host and GPU share");
    CHECK(hsa_agent_get_info(gpu.agent, HSA_AGENT_INFO_NAME, gpu.processor));
    return gpu;
}

void gpu_close(void) {
    CHECK(hsa_shut_down());
}

void *gpu_allocate(const struct gpu *gpu, size_t bytes) {
    void *memory;
    CHECK(hsa_memory_allocate(gpu->shared_region, bytes, &memory));
    return memset(memory, 0, bytes);
}

/* The address of the kernel's descriptor. */
static uint64_t find_kernel(const struct gpu *gpu, hsa_executable_t executable, const wavelift_kernel *kernel) {
    char name[strlen(kernel->name) + sizeof ".kd"];
    sprintf(name, "%s.kd", kernel->name);

    hsa_executable_symbol_t symbol;
    uint64_t descriptor;
    CHECK(hsa_executable_get_symbol_by_name(executable, name, &gpu->agent, &symbol));
    CHECK(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT, &descriptor));
    return descriptor;
}

/* Puts a packet in a new queue, and waits until the GPU has carried it out. */
static void dispatch(const struct gpu *gpu, hsa_kernel_dispatch_packet_t request) {
    uint32_t queue_size;
    hsa_queue_t *queue;
    CHECK(hsa_agent_get_info(gpu->agent, HSA_AGENT_INFO_QUEUE_MIN_SIZE, &queue_size));
    CHECK(hsa_queue_create(gpu->agent, queue_size, HSA_QUEUE_TYPE_SINGLE, NULL, NULL, UINT32_MAX, UINT32_MAX, &queue));
    CHECK(hsa_signal_create(1, 0, NULL, &request.completion_signal));

    uint64_t index = hsa_queue_add_write_index_relaxed(queue, 1);
    hsa_kernel_dispatch_packet_t *packet = (hsa_kernel_dispatch_packet_t *)queue->base_address + index % queue->size;
    request.header = HSA_PACKET_TYPE_INVALID << HSA_PACKET_HEADER_TYPE;
    *packet = request;
    /* The header hands the packet to the GPU, so it is written last. */
    uint16_t header = HSA_PACKET_TYPE_KERNEL_DISPATCH << HSA_PACKET_HEADER_TYPE |
                      HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
                      HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE;
    __atomic_store_n(&packet->header, header, __ATOMIC_RELEASE);
    hsa_signal_store_screlease(queue->doorbell_signal, (hsa_signal_value_t)index);

    /* A wait may end early. */
    hsa_signal_t done = request.completion_signal;
    while (hsa_signal_wait_scacquire(done, HSA_SIGNAL_CONDITION_EQ, 0, UINT64_MAX, HSA_WAIT_STATE_BLOCKED) != 0) {
    }
    CHECK(hsa_signal_destroy(done));
    CHECK(hsa_queue_destroy(queue));
}

void gpu_launch(const struct gpu *gpu, const wavelift_result *compiled, const wavelift_kernel *kernel, void *kernarg,
                uint32_t groups, uint16_t group_size) {
    size_t code_size;
    const uint8_t *code = wavelift_result_bytes(compiled, &code_size);
    hsa_code_object_reader_t reader;
    hsa_executable_t executable;
    CHECK(hsa_code_object_reader_create_from_memory(code, code_size, &reader));
    CHECK(hsa_executable_create_alt(HSA_PROFILE_FULL, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, NULL, &executable));
    CHECK(hsa_executable_load_agent_code_object(executable, gpu->agent, reader, NULL, NULL));
    CHECK(hsa_executable_freeze(executable, NULL));

    hsa_kernel_dispatch_packet_t request = {
        .setup = 1 << HSA_KERNEL_DISPATCH_PACKET_SETUP_DIMENSIONS,
        .workgroup_size_x = group_size,
        .workgroup_size_y = 1,
        .workgroup_size_z = 1,
        .grid_size_x = groups * group_size,
        .grid_size_y = 1,
        .grid_size_z = 1,
        .private_segment_size = kernel->scratch_bytes + (kernel->has_dynamic_stack ? DYNAMIC_STACK_BYTES : 0),
        .group_segment_size = kernel->lds_bytes,
        .kernel_object = find_kernel(gpu, executable, kernel),
        .kernarg_address = kernarg,
    };
    dispatch(gpu, request);

    CHECK(hsa_executable_destroy(executable));
    CHECK(hsa_code_object_reader_destroy(reader));
}
