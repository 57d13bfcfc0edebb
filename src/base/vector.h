/* For sources that are built once for each instruction set, which the build names in ISA_NAME. */
#ifndef SEQGRAM_BASE_VECTOR_H
#define SEQGRAM_BASE_VECTOR_H

#include "base/attributes.h"

#include <stdint.h>

#if defined(__AVX512F__)
#define LANES 8
#define EACH_LANE(f) f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7)
#elif defined(__AVX2__)
#define LANES 4
#define EACH_LANE(f) f(0), f(1), f(2), f(3)
#else
#define LANES 2
#define EACH_LANE(f) f(0), f(1)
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

#ifdef __clang__
#define SHUFFLE(a, b, source) __builtin_shufflevector(a, b, EACH_LANE(source))
#else
#define SHUFFLE(a, b, source) __builtin_shuffle(a, b, (Mask){EACH_LANE(source)})
#endif

#define INTO_UPPER(lane) ((lane)&SIDE ? LANES + (lane)-SIDE : (lane))
#define INTO_LOWER(lane) ((lane)&SIDE ? LANES + (lane) : (lane) + SIDE)

/* In each square of twice this side, swaps the two quarters that are off the diagonal. */
#define SWAP_QUARTERS(square, side)                                                                \
    UNROLL                                                                                         \
    for (int pair = 0; pair < LANES / 2; pair++) {                                                 \
        enum { SIDE = (side) };                                                                    \
        int i = pair + pair / SIDE * SIDE;                                                         \
        Vector upper = (square)[i], lower = (square)[i + SIDE];                                    \
        (square)[i] = SHUFFLE(upper, lower, INTO_UPPER);                                           \
        (square)[i + SIDE] = SHUFFLE(upper, lower, INTO_LOWER);                                    \
    }

TEMPLATE void transpose_square(Vector square[LANES]) {
    SWAP_QUARTERS(square, 1)
#if LANES > 2
    SWAP_QUARTERS(square, 2)
#endif
#if LANES > 4
    SWAP_QUARTERS(square, 4)
#endif
}

TEMPLATE double sum_lanes(Vector vector) {
    double sum = vector[0];
    for (int lane = 1; lane < LANES; lane++)
        sum += vector[lane];
    return sum;
}

#endif
