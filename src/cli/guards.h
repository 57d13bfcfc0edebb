/* Results that are right, but that would ruin an experiment unseen. */
#ifndef SEQGRAM_CLI_GUARDS_H
#define SEQGRAM_CLI_GUARDS_H

#include "base/wide.h"
#include "gram/job.h"

/* In each, `self_kernels` holds K(x,x) for each of the job's rows. */
void warn_of_zero_rows(const GramJob *job, const Wide *self_kernels, const Reporter *reporter);
void warn_of_tiny_values(const GramJob *job, const Wide *self_kernels, const Reporter *reporter);

/* For LIBSVM. Sets `fits` if that is certain of all values, and fails if it is certainly not. */
MUST_CHECK bool check_float_range(const GramJob *job, const Wide *self_kernels, bool *fits,
                                  Error *error);

#endif
