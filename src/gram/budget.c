#include "gram/budget.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

/* Code and libraries, and the part of a stack that a thread touches. */
enum { PROGRAM_BYTES = 5 << 20, THREAD_BYTES = 256 << 10 };

size_t budget_fixed_bytes(const GramJob *job) {
    return PROGRAM_BYTES + corpus_bytes(job->corpus) + job->consumer_bytes;
}

size_t budget_worker_bytes(size_t row_values) {
    return THREAD_BYTES + CONSUMER_WORKER_BYTES +
           CONSUMER_VALUE_BYTES * larger(row_values, BLOCK_VALUES);
}

void budget_refuse(const GramJob *job, const char *what, double needed, const char *cure,
                   Error *error) {
    double shown = fmax(fmin(needed, MOST_SHOWN_BYTES), (double)job->memory);
    error_set(error, STATUS_FAILED, "%s needs %s %s of memory, and the budget is %s; %s", what,
              shown == needed ? "about" : "over", size_text(shown).text,
              size_text((double)job->memory).text, cure);
}

void budget_release_freed(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}
