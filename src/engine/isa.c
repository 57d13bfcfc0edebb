#include "engine/simd/kernels.h"

extern const VectorKernels kernels_baseline, kernels_avx2, kernels_avx512;

static bool is_available(Isa isa) {
#ifdef __x86_64__
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    if (isa == ISA_AVX2)
        return avx2;
    if (isa == ISA_AVX512)
        return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
               __builtin_cpu_supports("avx512cd");
#endif
    return isa == ISA_BASELINE;
}

Isa isa_resolve(Isa isa) {
    if (isa != ISA_AUTO)
        return is_available(isa) ? isa : ISA_AUTO;
    return is_available(ISA_AVX512) ? ISA_AVX512 : is_available(ISA_AVX2) ? ISA_AVX2 : ISA_BASELINE;
}

const VectorKernels *vector_kernels(Isa isa) {
    switch (isa_resolve(isa)) {
#ifdef __x86_64__
    case ISA_AVX512:
        return &kernels_avx512;
    case ISA_AVX2:
        return &kernels_avx2;
#endif
    case ISA_BASELINE:
        return &kernels_baseline;
    default:
        return NULL;
    }
}
