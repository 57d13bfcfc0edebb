/* Runs a prepared matrix on threads, and hands its rows to the consumer in order. */
#ifndef SEQGRAM_GRAM_SCHEDULE_H
#define SEQGRAM_GRAM_SCHEDULE_H

#include "gram/values.h"

/* What progress assumes that a consumer takes for a value. */
#define ENCODE_SECONDS 3e-9

/* Progress is counted in estimated nanoseconds. */
static inline uint64_t progress_units(double seconds) {
    return (uint64_t)fmin(seconds * 1e9, 0x1p61);
}

/* `scratch` has an arena for each of the plan's threads. */
MUST_CHECK bool schedule_run(const Values *values, Arena *scratch, const RowConsumer *consumer,
                             Error *error);

#endif
