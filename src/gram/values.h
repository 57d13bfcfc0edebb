/* From the engines' sums to the matrix's values: weights, normalising, and numbers past a double.
 */
#ifndef SEQGRAM_GRAM_VALUES_H
#define SEQGRAM_GRAM_VALUES_H

#include "gram/plan.h"

/* Documents are numbered with the columns first and then the rows, even if they are the same. A
 * scale that a double cannot safely hold is NaN, which sends its entries to the slow path. */
typedef struct {
    const Plan *plan;
    Wide *part_selves;     /* [document][part] */
    Wide *row_selves;      /* before --normalize */
    double *row_scales;    /* [part][row] */
    double *column_scales; /* [part][column] */
} Values;

/* Computes the self-kernels, with an arena for each of the plan's threads. The caller frees
 * `values` even after a failure. */
MUST_CHECK bool values_prepare(Values *values, const Plan *plan, Arena *scratch, Error *error);
void values_free(Values *values);

/* Overwrites the tile with finished values. In a mirrored plan, those below the diagonal are 0. */
MUST_CHECK bool values_fill(const Values *values, Tile tile, Arena scratch, Error *error);

void values_row_scales(const Values *values, size_t document, DocumentScales *scales);
void values_column_scales(const Values *values, size_t document, DocumentScales *scales);

#endif
