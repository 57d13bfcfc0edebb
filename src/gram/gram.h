/* The Gram matrix: plan it, prepare it, and then run it. */
#ifndef SEQGRAM_GRAM_GRAM_H
#define SEQGRAM_GRAM_GRAM_H

#include "base/wide.h"
#include "gram/columns.h"

typedef struct Gram Gram;

typedef struct {
    char engines[128]; /* such as "features" or "features + pairwise (lanes)" */
    const char *isa;
    bool mirrored;
    size_t threads; /* fewer than asked if the budget cannot hold them */
    double seconds; /* of arithmetic on one thread, without encoding */
    double bytes;   /* at the peak */
} GramEstimate;

/* Chooses engines from counts, and reports why as details. Lists that do not fit the corpus's
 * factors, and an instruction set that is not available, are usage errors. */
MUST_CHECK bool gram_plan(Columns *columns, Span rows, const Reporter *reporter, Gram **gram,
                          Error *error);
GramEstimate gram_estimate(const Gram *gram);

/* Builds indexes and computes self-kernels. */
MUST_CHECK bool gram_prepare(Gram *gram, Error *error);

/* K(x,x) before --normalize, for each of the job's rows in turn. Valid once prepared. */
const Wide *gram_self_kernels(const Gram *gram);

/* A value beyond a double is an error that names its document. */
MUST_CHECK bool gram_run(Gram *gram, const RowConsumer *consumer, Error *error);

/* Takes NULL too. */
void gram_free(Gram *gram);

#endif
