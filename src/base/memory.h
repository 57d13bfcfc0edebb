/* Allocation with checked size products. Every result is released with free(), and NULL always
 * means failure, even for a count of zero. */
#ifndef SEQGRAM_BASE_MEMORY_H
#define SEQGRAM_BASE_MEMORY_H

#include "base/error.h"

#include <assert.h>

enum { CACHE_LINE = 64 };

MUST_CHECK void *allocate(size_t count, size_t size);
MUST_CHECK void *allocate_zeroed(size_t count, size_t size);

/* Aligned for any vector. */
MUST_CHECK void *allocate_aligned(size_t count, size_t size);

/* `array` is the address of a pointer. On failure the array and its capacity stay as they were. */
MUST_CHECK bool grow_array(void *array, size_t *capacity, size_t needed, size_t size);

/* Makes room for `needed` elements in `array`, whose present room is `capacity`. */
#define RESERVE(array, capacity, needed)                                                           \
    ((needed) <= (capacity) || grow_array(&(array), &(capacity), needed, sizeof *(array)))

static inline size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

static inline size_t divide_up(size_t value, size_t step) {
    assert(step > 0);
    return value / step + (value % step != 0);
}

static inline size_t round_up(size_t value, size_t step) {
    return divide_up(value, step) * step;
}

#endif
