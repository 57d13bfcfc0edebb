/* For sources that are built once for each instruction set, which the build names in ISA_NAME. */
#ifndef SEQGRAM_BASE_VECTOR_H
#define SEQGRAM_BASE_VECTOR_H

#include "base/attributes.h"

#include <stdint.h>

#if defined(__AVX512F__)
#define LANES 8
#elif defined(__AVX2__)
#define LANES 4
#else
#define LANES 2
#endif

#if defined(__AVX512F__) || defined(__aarch64__)
#define REGISTERS 32
#else
#define REGISTERS 16
#endif

#define JOIN_NAMES(a, b) a##_##b
#define JOIN(a, b) JOIN_NAMES(a, b)
#define VARIANT(name) JOIN(name, ISA_NAME)

#if defined(NO_TEMPLATES) || !defined(__OPTIMIZE__)
#define UNROLL
#elif defined(__clang__)
#define UNROLL _Pragma("clang loop unroll(full)")
#else
#define UNROLL _Pragma("GCC unroll 12")
#endif

typedef double Vector __attribute__((vector_size(LANES * sizeof(double))));
typedef int64_t Mask __attribute__((vector_size(LANES * sizeof(double))));

TEMPLATE Vector load(const void *from) {
    Vector vector;
    __builtin_memcpy(&vector, from, sizeof vector);
    return vector;
}

TEMPLATE void store(void *to, Vector vector) {
    __builtin_memcpy(to, &vector, sizeof vector);
}

/* Keeps the compiler from loading a value again for each use. */
TEMPLATE Vector in_register(Vector vector) {
#ifdef __x86_64__
    __asm__("" : "+v"(vector));
#endif
    return vector;
}

TEMPLATE Vector splat(double value) {
    return value - (Vector){0};
}

/* Unlike a product with 0, this clears an infinity too. */
TEMPLATE Vector keep(Vector vector, Mask mask) {
    return (Vector)((Mask)vector & mask);
}

TEMPLATE Vector choose(Mask mask, Vector yes, Vector no) {
    return (Vector)(((Mask)yes & mask) | ((Mask)no & ~mask));
}

/* A bit for each lane of the mask. By builtins, as immintrin.h takes longer than most sources. */
TEMPLATE unsigned lanes_set(Mask mask) {
#if defined(__AVX512F__)
    typedef long long Longs __attribute__((vector_size(sizeof(Mask))));
    return __builtin_ia32_cvtq2mask512((Longs)mask);
#elif defined(__AVX2__)
    return (unsigned)__builtin_ia32_movmskpd256((Vector)mask);
#else
    return (unsigned)((mask[0] & 1) | (mask[1] & 2));
#endif
}

TEMPLATE double sum_lanes(Vector vector) {
    double sum = vector[0];
    for (int lane = 1; lane < LANES; lane++)
        sum += vector[lane];
    return sum;
}

#endif
