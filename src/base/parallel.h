/* Numbered tasks on a crew of threads, the caller's among them. */
#ifndef SEQGRAM_BASE_PARALLEL_H
#define SEQGRAM_BASE_PARALLEL_H

#include "base/error.h"

/* `worker` is below the number of threads, and no two running tasks have the same one. */
typedef bool ParallelTask(void *context, size_t worker, size_t task, Error *error);

/* Starts tasks 0 to count - 1 in order, so a task may wait for an earlier one. After a failure no
 * more start, and the error is that of the earliest task that failed. */
MUST_CHECK bool parallel_for(size_t threads, size_t count, ParallelTask *run, void *context,
                             Error *error);

#endif
