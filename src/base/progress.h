/* How far a job has come, which any thread may read. */
#ifndef SEQGRAM_BASE_PROGRESS_H
#define SEQGRAM_BASE_PROGRESS_H

#include <math.h>
#include <stdatomic.h>
#include <stdint.h>

/* In arbitrary units. A matrix counts estimated nanoseconds. */
typedef struct {
    atomic_uint_fast64_t done, total;
} Progress;

static inline uint64_t progress_units(double seconds) {
    return (uint64_t)fmin(seconds * 1e9, 0x1p61);
}

static inline void progress_add(Progress *progress, double seconds) {
    atomic_fetch_add(&progress->done, progress_units(seconds));
}

#endif
