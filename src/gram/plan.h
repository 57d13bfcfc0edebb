/* Which engine computes each term, and how the memory budget is shared out. Only the number of
 * threads depends on how many were asked for, so they cannot change a value. */
#ifndef SEQGRAM_GRAM_PLAN_H
#define SEQGRAM_GRAM_PLAN_H

#include "engine/engine.h"
#include "gram/job.h"

typedef struct {
    const Engine *engine; /* NULL for none */
    Cost cost;
} Choice;

typedef struct {
    Problem problem;
    Choice chosen;
    Choice fallback; /* for when the chosen engine turns out not to fit */
    void *shared;
} TermPlan;

/* The matrix is computed in bands of rows, and a band in tiles. */
typedef struct {
    size_t band_rows, tile_columns;
    size_t scratch_bytes; /* for each worker */
    size_t threads;
} Layout;

typedef struct {
    GramJob job;
    Span columns;
    const VectorKernels *vector;
    const Engine *forced; /* within the job's family; tests use it to reach each engine */
    Kernel kernel;
    TermPlan *terms;
    size_t available; /* the budget, less the corpus and all else of a fixed size */
    bool mirrored;
    Layout layout;
} Plan;

/* The caller sets `job`, `columns` and `forced` in a zeroed plan, and frees it even after a
 * failure. */
MUST_CHECK bool plan_make(Plan *plan, const Reporter *reporter, Error *error);

/* Opens each term's engine, or its fallback. */
MUST_CHECK bool plan_open(Plan *plan, const Reporter *reporter, Error *error);
void plan_free(Plan *plan);

double plan_open_seconds(const Plan *plan);
double plan_tile_seconds(const Plan *plan);
double plan_peak_bytes(const Plan *plan);

#endif
