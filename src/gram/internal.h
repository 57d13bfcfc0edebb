/* Columns and a batch as gram/ and the tests of engines see them. */
#ifndef SEQGRAM_GRAM_INTERNAL_H
#define SEQGRAM_GRAM_INTERNAL_H

#include "gram/gram.h"
#include "gram/plan/batch_plans.h"
#include "gram/run/entries.h"

struct Columns {
    GramJob job;
    const VectorKernels *vector;
    const Engine *forced; /* within the job's family; tests use it to reach each engine */
    size_t norm_count;
    Wide *norms;
    bool fitted;
    Frequencies counted[MAX_VIEWS]; /* which become the job's, if it brought none */
    size_t frequency_bytes;         /* that they take, or would if the budget held them */
    bool blank;                     /* their tables of n-grams are, until a plan needs more */

    /* A batch with a longer document than any before may lower the kernel otherwise, and these
     * then start anew. */
    Kernel kernel;
    Statistics statistics[MAX_TERMS];
    OpenTerm terms[MAX_TERMS];
    double *scales; /* [part][column], like those of the rows; NULL until a batch needs them */
};

/* Gives the job its frequencies in full, unless they are beyond the budget. */
MUST_CHECK bool columns_count_ngrams(Columns *columns, Error *error);

/* Lowers the kernel for the corpus as it is now. */
MUST_CHECK bool columns_refresh(Columns *columns, Error *error);
MUST_CHECK bool columns_find_norms(Columns *columns, const Plan *plan, const OpenTerm *opened,
                                   Error *error);

/* For each of the kernel's parts, in the scale of its terms; 0 if the kernel needs no norms. */
void columns_part_selves(const Columns *columns, size_t document, Wide *part_selves);

/* Gives up what engines have prepared, if it would leave less than so much of `available`. */
void columns_make_room(Columns *columns, double bytes, size_t available);

struct Gram {
    Columns *columns;
    BatchPlans plans;
    GramEstimate estimate;
    Entries entries;
    size_t open_rows_end;
    Arena *scratch; /* one for each of the tiling's threads */
};

#endif
