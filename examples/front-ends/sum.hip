// Adds up an array: each work-group reduces its part in LDS, and adds that to the total.
// It uses clang's built-ins in place of HIP's headers.

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))

constexpr unsigned GROUP = 128;

static __device__ void synchronise() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

// The result is valid in work-item 0.
template <class T, class Combine> static __device__ T reduce(T value, Combine combine) {
    __shared__ T partial[GROUP];
    unsigned item = __builtin_amdgcn_workitem_id_x();
    for (unsigned half = GROUP / 2; half > 0; half /= 2) {
        partial[item] = value;
        synchronise();
        if (item < half)
            value = combine(value, partial[item + half]);
        synchronise();
    }
    return value;
}

extern "C" __global__ void sum(const unsigned *values, unsigned *total) {
    unsigned item = __builtin_amdgcn_workitem_id_x();
    unsigned value = values[__builtin_amdgcn_workgroup_id_x() * GROUP + item];
    unsigned part = reduce(value, [](unsigned a, unsigned b) { return a + b; });
    if (item == 0)
        __atomic_fetch_add(total, part, __ATOMIC_RELAXED);
}
