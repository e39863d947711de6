/* Stands in for the HSA runtime and a GPU, so that examples/hsa-host/compare.c can be tested without either.
 *
 * It carries out a packet on the emulator, so it tests the host's logic and says nothing about hardware. The variable
 * PROCESSOR names the GPU, and with FLIPPED_WORD the GPU gets that word of the buffer wrong. */

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include <hsa/hsa.h>

#include "../../../examples/hsa-host/emulator.h"

enum { DESCRIPTOR = 0xd000 };

/* What the host has set up for the next launch. */
static struct emulation launch;
static hsa_kernel_dispatch_packet_t packet;
static hsa_queue_t queue = {.base_address = &packet, .size = 1};
static char kernel_name[256];
static hsa_signal_value_t completion;

hsa_status_t hsa_agent_get_info(hsa_agent_t agent, hsa_agent_info_t attribute, void *value) {
    if (attribute == HSA_AGENT_INFO_NAME) {
        strcpy(value, getenv("PROCESSOR"));
    } else if (attribute == HSA_AGENT_INFO_DEVICE) {
        *(hsa_device_type_t *)value = agent.handle == 0 ? HSA_DEVICE_TYPE_CPU : HSA_DEVICE_TYPE_GPU;
    } else {
        assert(attribute == HSA_AGENT_INFO_QUEUE_MIN_SIZE);
        *(uint32_t *)value = queue.size;
    }
    return HSA_STATUS_SUCCESS;
}

/* The CPU comes first, as it does on real machines. */
hsa_status_t hsa_iterate_agents(hsa_status_t (*visit)(hsa_agent_t, void *), void *data) {
    hsa_status_t status = visit((hsa_agent_t){0}, data);
    return status == HSA_STATUS_SUCCESS ? visit((hsa_agent_t){1}, data) : status;
}

hsa_status_t hsa_agent_iterate_regions(hsa_agent_t agent, hsa_status_t (*visit)(hsa_region_t, void *), void *data) {
    assert(agent.handle == 1);
    return visit((hsa_region_t){0}, data);
}

hsa_status_t hsa_region_get_info(hsa_region_t region, hsa_region_info_t attribute, void *value) {
    const uint32_t flags = HSA_REGION_GLOBAL_FLAG_KERNARG | HSA_REGION_GLOBAL_FLAG_FINE_GRAINED;
    *(uint32_t *)value = attribute == HSA_REGION_INFO_SEGMENT ? HSA_REGION_SEGMENT_GLOBAL : flags;
    return HSA_STATUS_SUCCESS;
}

/* The size lies before the memory, for the launch to find. */
hsa_status_t hsa_memory_allocate(hsa_region_t region, size_t size, void **memory) {
    size_t *block = malloc(sizeof size + size);
    *block = size;
    *memory = block + 1;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_code_object_reader_create_from_memory(const void *code, size_t size, hsa_code_object_reader_t *reader) {
    launch.code = code;
    launch.code_size = size;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_get_symbol_by_name(hsa_executable_t executable, const char *name, const hsa_agent_t *agent,
                                               hsa_executable_symbol_t *symbol) {
    char *suffix = strrchr(strcpy(kernel_name, name), '.');
    assert(suffix && strcmp(suffix, ".kd") == 0);
    *suffix = 0;
    launch.kernel = kernel_name;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_symbol_get_info(hsa_executable_symbol_t symbol, hsa_executable_symbol_info_t attribute,
                                            void *value) {
    assert(attribute == HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT);
    *(uint64_t *)value = DESCRIPTOR;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_queue_create(hsa_agent_t agent, uint32_t size, hsa_queue_type32_t type,
                              void (*on_error)(hsa_status_t, hsa_queue_t *, void *), void *data, uint32_t scratch,
                              uint32_t lds, hsa_queue_t **created) {
    *created = &queue;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_signal_create(hsa_signal_value_t value, uint32_t count, const hsa_agent_t *agents, hsa_signal_t *signal) {
    completion = value;
    return HSA_STATUS_SUCCESS;
}

/* The doorbell. */
void hsa_signal_store_screlease(hsa_signal_t signal, hsa_signal_value_t value) {
    assert((uint8_t)packet.header == HSA_PACKET_TYPE_KERNEL_DISPATCH && packet.kernel_object == DESCRIPTOR);
    launch.work_items = packet.grid_size_x;
    launch.group_size = packet.workgroup_size_x;
    launch.dynamic_stack_bytes = packet.private_segment_size;
    launch.buffer = *(void **)packet.kernarg_address;
    launch.buffer_size = ((size_t *)launch.buffer)[-1];
    if (!emulate(launch)) abort();

    const char *flipped = getenv("FLIPPED_WORD");
    if (flipped) ((uint32_t *)launch.buffer)[atoi(flipped)] ^= 1;
    completion--;
}

hsa_signal_value_t hsa_signal_wait_scacquire(hsa_signal_t signal, hsa_signal_condition_t condition,
                                             hsa_signal_value_t value, uint64_t timeout, hsa_wait_state_t state) {
    assert(completion == value);
    return completion;
}

uint64_t hsa_queue_add_write_index_relaxed(const hsa_queue_t *queue, uint64_t count) {
    return 0;
}

#define SUCCEEDS(name, ...) \
    hsa_status_t name(__VA_ARGS__) { return HSA_STATUS_SUCCESS; }

SUCCEEDS(hsa_init, void)
SUCCEEDS(hsa_shut_down, void)
SUCCEEDS(hsa_status_string, hsa_status_t status, const char **text)
SUCCEEDS(hsa_executable_create_alt, hsa_profile_t profile, hsa_default_float_rounding_mode_t mode, const char *options,
         hsa_executable_t *executable)
SUCCEEDS(hsa_executable_load_agent_code_object, hsa_executable_t executable, hsa_agent_t agent,
         hsa_code_object_reader_t reader, const char *options, hsa_loaded_code_object_t *loaded)
SUCCEEDS(hsa_executable_freeze, hsa_executable_t executable, const char *options)
SUCCEEDS(hsa_executable_destroy, hsa_executable_t executable)
SUCCEEDS(hsa_code_object_reader_destroy, hsa_code_object_reader_t reader)
SUCCEEDS(hsa_signal_destroy, hsa_signal_t signal)
SUCCEEDS(hsa_queue_destroy, hsa_queue_t *queue)
