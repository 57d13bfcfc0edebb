/* What every Check suite shares: its entry point and a seeded generator. */
#ifndef SEQGRAM_TESTS_RUNNER_H
#define SEQGRAM_TESTS_RUNNER_H

#include <check.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* The name of the one case of each suite that CI runs under ThreadSanitizer. */
#define THREADS_CASE "threads"

Suite *test_suite(void);

typedef struct {
    uint64_t state;
} Random;

/* SplitMix64, so that a seed means the same on every C library. */
static inline uint64_t random_bits(Random *random) {
    uint64_t z = random->state += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

static inline size_t random_below(Random *random, size_t bound) {
    return bound ? (size_t)(random_bits(random) % bound) : 0;
}

static inline double random_fraction(Random *random) {
    return (double)(random_bits(random) >> 11) * 0x1p-53;
}

#endif
