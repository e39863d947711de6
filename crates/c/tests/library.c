// Uses the library as a C or C++ program does. .ci/c links it statically and dynamically.

#undef NDEBUG
#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include <wavelift.h>

static const char KERNELS[] =
    "define amdgpu_kernel void @scale(i8 %by, ptr addrspace(1) %out, ptr addrspace(3) align 32 %shared)\n"
    "    !reqd_work_group_size !0 {\n"
    "  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()\n"
    "  %groups = load i8, ptr addrspace(4) %hidden\n"
    "  %product = mul i8 %groups, %by\n"
    "  store i8 %product, ptr addrspace(1) %out\n"
    "  ret void\n"
    "}\n"
    "define amdgpu_kernel void @\"z\xc3\xa9ro\"() { ret void }\n"
    "!0 = !{i32 32, i32 2, i32 1}\n";

static wavelift_result *compile(const char *text, const char *flag) {
    const char *flags[] = {"--mcpu", "gfx942", flag};
    return wavelift_compile("k.ll", text, strlen(text), flags, flag ? 3 : 2);
}

// Checks that the result is a refusal, and frees it.
static void refused(wavelift_result *result, wavelift_status status, uint32_t line, const char *words) {
    size_t size = 1;
    const wavelift_diagnostic *error = wavelift_result_diagnostic(result, 0);
    assert(wavelift_result_status(result) == status);
    assert(error && error->line == line && strstr(error->rendered, words) && strstr(error->rendered, error->message));
    assert(!wavelift_result_bytes(result, &size) && size == 0 && !wavelift_result_kernel(result, 0));
    wavelift_result_free(result);
}

static void kernels_have_their_layout(void) {
    size_t size;
    wavelift_result *result = compile(KERNELS, NULL);
    assert(wavelift_result_status(result) == WAVELIFT_STATUS_OK && !wavelift_result_diagnostic(result, 0));
    const uint8_t *bytes = wavelift_result_bytes(result, &size);
    assert(size > 64 && !memcmp(bytes, "\177ELF", 4) && bytes[16] == 3 /* ET_DYN */);

    const wavelift_kernel *kernel = wavelift_result_kernel(result, 0);
    assert(!strcmp(kernel->name, "scale") && kernel->kernarg_bytes == 24 + 256 && kernel->kernarg_align == 8);
    assert(kernel->required_work_group_size[1] == 2 && kernel->vgprs > 0 && kernel->waves_per_simd == 8);
    assert(!strcmp(wavelift_result_kernel(result, 1)->name, "z\xc3\xa9ro") && !wavelift_result_kernel(result, 2));

    const wavelift_parameter *by = wavelift_result_parameter(result, 0, 0);
    const wavelift_parameter *out = wavelift_result_parameter(result, 0, 1);
    const wavelift_parameter *shared = wavelift_result_parameter(result, 0, 2);
    const wavelift_parameter *hidden = wavelift_result_parameter(result, 0, 3);
    assert(by->kind == WAVELIFT_PARAMETER_KIND_VALUE && by->size == 1 && !strcmp(by->name, "by") && !by->role);
    assert(out->kind == WAVELIFT_PARAMETER_KIND_BUFFER && out->offset == 8 && out->size == 8);
    assert(shared->kind == WAVELIFT_PARAMETER_KIND_LOCAL && shared->offset == 16 && shared->local_align == 32);
    assert(hidden->kind == WAVELIFT_PARAMETER_KIND_HIDDEN && hidden->offset == 24 && !hidden->name);
    assert(!strcmp(hidden->role, "hidden_block_count_x"));
    assert(!wavelift_result_parameter(result, 0, 1000) && !wavelift_result_parameter(result, 2, 0));
    wavelift_result_free(result);
}

static void assembly_is_a_string(void) {
    size_t size;
    wavelift_result *result = compile(KERNELS, "--emit=asm");
    const char *text = (const char *)wavelift_result_bytes(result, &size);
    assert(strlen(text) == size && strstr(text, "s_endpgm"));
    wavelift_result_free(result);
}

static void errors_have_a_kind_and_a_line(void) {
    refused(compile("define amdgpu_kernel void @k() {\n ret i32 0 }", NULL), WAVELIFT_STATUS_INVALID, 2, "k.ll:2:");
    const char *quad = "define amdgpu_kernel void @k(fp128 %x) { ret void }";
    refused(compile(quad, NULL), WAVELIFT_STATUS_UNSUPPORTED, 1, "fp128");
    refused(compile(KERNELS, "--mcpu=gfx9000"), WAVELIFT_STATUS_WRONG_CALL, 0, "gfx9000");
    refused(compile(KERNELS, "--version"), WAVELIFT_STATUS_WRONG_CALL, 0, "--version");
    refused(compile(KERNELS, "--mattr=\xff"), WAVELIFT_STATUS_WRONG_CALL, 0, "flag 2 is not UTF-8");
}

static void a_warning_comes_with_the_output(void) {
    wavelift_result *result = compile("", NULL);
    assert(wavelift_result_status(result) == WAVELIFT_STATUS_OK && wavelift_result_bytes(result, NULL));
    assert(!strcmp(wavelift_result_diagnostic(result, 0)->message, "the module defines nothing"));
    wavelift_result_free(result);
}

static void null_is_taken_everywhere(void) {
    const char *flags[] = {NULL};
    refused(wavelift_compile(NULL, NULL, 5, NULL, 0), WAVELIFT_STATUS_WRONG_CALL, 0, "`text` is null");
    refused(wavelift_compile(NULL, "", (size_t)-1, NULL, 0), WAVELIFT_STATUS_WRONG_CALL, 0, "cannot have a length");
    refused(wavelift_compile(NULL, NULL, 0, NULL, 1), WAVELIFT_STATUS_WRONG_CALL, 0, "`flags` is null");
    refused(wavelift_compile(NULL, NULL, 0, flags, 1), WAVELIFT_STATUS_WRONG_CALL, 0, "flag 0 is null");
    refused(wavelift_compile(NULL, "?", 1, NULL, 0), WAVELIFT_STATUS_INVALID, 1, "<text>:1:1");
    assert(wavelift_result_status(NULL) == WAVELIFT_STATUS_WRONG_CALL && !wavelift_result_bytes(NULL, NULL));
    assert(!wavelift_result_diagnostic(NULL, 0) && !wavelift_result_kernel(NULL, 0));
    assert(!wavelift_result_parameter(NULL, 0, 0));
    wavelift_result_free(NULL);
}

static void *compile_like(void *shared) {
    size_t expected_size;
    const uint8_t *expected = wavelift_result_bytes((const wavelift_result *)shared, &expected_size);
    for (int round = 0; round < 20; round++) {
        size_t size;
        wavelift_result *result = compile(KERNELS, NULL);
        const uint8_t *bytes = wavelift_result_bytes(result, &size);
        assert(size == expected_size && !memcmp(bytes, expected, size));
        wavelift_result_free(result);
    }
    return NULL;
}

static void threads_get_the_same_bytes(void) {
    pthread_t threads[4];
    wavelift_result *shared = compile(KERNELS, NULL);
    for (int i = 0; i < 4; i++) assert(!pthread_create(&threads[i], NULL, compile_like, shared));
    for (int i = 0; i < 4; i++) assert(!pthread_join(threads[i], NULL));
    wavelift_result_free(shared);
}

int main(void) {
    void (*const tests[])(void) = {
        kernels_have_their_layout,       assembly_is_a_string,     errors_have_a_kind_and_a_line,
        a_warning_comes_with_the_output, null_is_taken_everywhere, threads_get_the_same_bytes,
    };
    const size_t count = sizeof tests / sizeof *tests;
    for (size_t i = 0; i < count; i++) tests[i]();
    printf("wavelift %s\n%zu passed, 0 failed\n", wavelift_version(), count);
    return 0;
}
