/* How many features a term has in some documents, and how widely they are shared, from a sample. */
#ifndef SEQGRAM_ENGINE_CENSUS_H
#define SEQGRAM_ENGINE_CENSUS_H

#include "engine/engine.h"

enum { MAX_SAMPLE = 96 };

typedef struct {
    /* For all of the problem's documents. Without a sample, these are bounds, and may be infinite.
     */
    double roots, steps, families, values;
    size_t sample_size;                  /* 0 if a sample would have cost too much */
    double in_documents[MAX_SAMPLE + 1]; /* the features that so many of the sample have */
} Census;

/* Takes a sample only if it seems to need no more than `step_budget` steps. */
MUST_CHECK bool census_take(const Problem *problem, double step_budget, Census *census,
                            Error *error);

#endif
