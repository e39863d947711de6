// wavelift compiles LLVM IR text for AMD GPUs, without LLVM.
//
// Every function may be called from any thread, and takes null for any pointer. A result never changes, so threads may
// share one until it is freed. What a function returns from a result belongs to that result. Strings are UTF-8.
//
// Later releases may add values to the enums, and fields to the ends of the structs.

#ifndef WAVELIFT_H
#define WAVELIFT_H

// cbindgen wrote this file from the crate's source. `BLESS=1 cargo test -p wavelift-c` writes it again.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Whether a text was compiled, or else why not.
typedef enum wavelift_status {
    // It was.
    WAVELIFT_STATUS_OK = 0,
    // A flag or a pointer is wrong, or nothing names the processor.
    WAVELIFT_STATUS_WRONG_CALL = 1,
    // The text is not valid IR.
    WAVELIFT_STATUS_INVALID = 2,
    // The text uses something that wavelift or the target does not have.
    WAVELIFT_STATUS_UNSUPPORTED = 3,
    // The text, or the code made from it, is too large for wavelift or for the hardware.
    WAVELIFT_STATUS_LIMIT = 4,
    // A bug in wavelift. The library can still be used.
    WAVELIFT_STATUS_INTERNAL = 5,
} wavelift_status;

// What a parameter holds.
typedef enum wavelift_parameter_kind {
    // A number, a vector or a struct, by value.
    WAVELIFT_PARAMETER_KIND_VALUE = 0,
    // The address of a buffer in global memory.
    WAVELIFT_PARAMETER_KIND_BUFFER = 1,
    // An offset in LDS, at or after the kernel's `lds_bytes`, of room that the launch adds.
    WAVELIFT_PARAMETER_KIND_LOCAL = 2,
    // OpenCL's image, sampler, pipe or queue, as `role` says.
    WAVELIFT_PARAMETER_KIND_HANDLE = 3,
    // Something about the launch, as `role` says.
    WAVELIFT_PARAMETER_KIND_HIDDEN = 4,
} wavelift_parameter_kind;

// What a compile gave.
typedef struct wavelift_result wavelift_result;

// An error or a warning.
typedef struct wavelift_diagnostic {
    // The cause alone.
    const char *message;
    // The cause with its place and its line of text, for people.
    const char *rendered;
    // From 1, or 0 where the cause has no one place.
    uint32_t line;
    // From 1, in characters, or 0 with `line`.
    uint32_t column;
} wavelift_diagnostic;

// What a host must know to launch a kernel.
typedef struct wavelift_kernel {
    // From code object version 3, an HSA runtime knows it as this name followed by ".kd".
    const char *name;
    // The size of the argument segment.
    uint32_t kernarg_bytes;
    // The alignment that the arguments need. HSA asks for at least 16 besides.
    uint32_t kernarg_align;
    // The most work-items that a work-group may have.
    uint32_t max_work_group_size;
    // The size that every work-group must have, or zeros.
    uint32_t required_work_group_size[3];
    // LDS for each work-group, without what the launch adds: HSA's group segment.
    uint32_t lds_bytes;
    // Scratch memory for each work-item: HSA's private segment.
    uint32_t scratch_bytes;
    // Whether its stack can grow beyond that. The launch must then add as much as it means to allow.
    bool has_dynamic_stack;
    // Scalar registers for each wave.
    uint32_t sgprs;
    // Vector registers for each work-item.
    uint32_t vgprs;
    // How many waves fit on a SIMD at once.
    uint32_t waves_per_simd;
} wavelift_kernel;

// A place in a kernel's argument segment.
typedef struct wavelift_parameter {
    // Null if it is unnamed or hidden.
    const char *name;
    // For a handle or a hidden parameter, its kind in the metadata, such as "hidden_block_count_x". Otherwise null.
    const char *role;
    // For a local parameter, what its offset in LDS must be a multiple of. Otherwise 0.
    uint64_t local_align;
    // What to put there.
    enum wavelift_parameter_kind kind;
    // In bytes, from the start of the segment.
    uint32_t offset;
    // In bytes.
    uint32_t size;
} wavelift_parameter;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The release, such as "0.1.0". The generated code can change with it, so it belongs in the key of a cache.
const char *wavelift_version(void);

// Compiles `size` bytes of LLVM IR text. The result is never null, and must be freed.
//
// `name` is what messages call the text. The flags are those of `wavelift compile` that choose the target and the
// code, such as "--mcpu=gfx942". Without "--emit", the output is a loadable code object.
//
// # Safety
//
// Unless it is null, `name` is a string, `text` has `size` bytes, and `flags` has `flag_count` strings.
struct wavelift_result *wavelift_compile(const char *name,
                                         const char *text,
                                         size_t size,
                                         const char *const *flags,
                                         size_t flag_count);

// Whether the text was compiled, or else why not. A null result is a wrong call.
//
// # Safety
//
// `result` is null, or a result that has not been freed.
enum wavelift_status wavelift_result_status(const struct wavelift_result *result);

// The output, with its length in `*size`; or null and 0 if nothing was compiled. A zero byte follows the output, so
// assembly is a string.
//
// # Safety
//
// `result` is null, or a result that has not been freed. `size` is null, or can be written.
const uint8_t *wavelift_result_bytes(const struct wavelift_result *result, size_t *size);

// An error, or a warning if the text was compiled. They count from 0, and null follows the last.
//
// # Safety
//
// `result` is null, or a result that has not been freed.
const struct wavelift_diagnostic *wavelift_result_diagnostic(const struct wavelift_result *result, size_t index);

// A kernel. They count from 0 in the order of the text, and null follows the last.
//
// # Safety
//
// `result` is null, or a result that has not been freed.
const struct wavelift_kernel *wavelift_result_kernel(const struct wavelift_result *result, size_t index);

// A parameter of the kernel with the index `kernel`. They count from 0, hidden ones last, and null follows the last.
//
// # Safety
//
// `result` is null, or a result that has not been freed.
const struct wavelift_parameter *wavelift_result_parameter(const struct wavelift_result *result,
                                                           size_t kernel,
                                                           size_t index);

// Frees a result, and all that came from it.
//
// # Safety
//
// `result` is null, or a result that has not been freed and that no other thread is reading.
void wavelift_result_free(struct wavelift_result *result);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* WAVELIFT_H */
