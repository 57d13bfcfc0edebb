/* A batch of rows applied to the columns: plan it, prepare it, and then run it. */
#ifndef SEQGRAM_GRAM_GRAM_H
#define SEQGRAM_GRAM_GRAM_H

#include "gram/columns.h"

typedef struct Gram Gram;

typedef struct {
    char engines[128]; /* such as "features (index) + pairwise (lanes)" */
    const char *isa;
    bool mirrored;
    size_t passes;        /* over the columns, if an engine works in parts; else 0 */
    size_t threads;       /* fewer than asked if the budget cannot hold them */
    double seconds;       /* of arithmetic on one thread, without encoding */
    double bytes;         /* at the peak */
    size_t better_memory; /* a budget that would be several times as fast, or 0 */
    double speedup;       /* with that budget */
} GramEstimate;

/* Chooses engines from counts, and reports why as details. The rows, which may be none, are all
 * among the columns or all after them; if they are the columns, the matrix is symmetric. The corpus
 * must not change until the batch is freed. */
MUST_CHECK bool gram_plan(Columns *columns, Span rows, const Reporter *reporter, Gram **gram,
                          Error *error);
GramEstimate gram_estimate(const Gram *gram);

/* Computes self-kernels, and opens the engines. */
MUST_CHECK bool gram_prepare(Gram *gram, Error *error);

/* K(x,x) before normalising, for each row in turn. Valid once prepared. */
const Wide *gram_self_kernels(const Gram *gram);

/* A value beyond a double is an error that names its document. */
MUST_CHECK bool gram_run(Gram *gram, const RowConsumer *consumer, Error *error);

/* Takes NULL too. Free it before its columns. */
void gram_free(Gram *gram);

#endif
