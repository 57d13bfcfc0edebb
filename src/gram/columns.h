/* The columns of a matrix, fitted once: documents, norms, and whatever an engine has prepared.
 * Batches of rows are applied to them by gram.h, one at a time. A batch is a run of the columns
 * themselves, or of later documents of their corpus, which may come and go between batches. */
#ifndef SEQGRAM_GRAM_COLUMNS_H
#define SEQGRAM_GRAM_COLUMNS_H

#include "gram/job.h"

typedef struct Columns Columns;

/* Computes nothing yet. An instruction set that is not available is a usage error. */
MUST_CHECK bool columns_new(const GramJob *job, Columns **columns, Error *error);

/* Computes the norms, unless they are known. The first batch does so too. */
MUST_CHECK bool columns_fit(Columns *columns, Error *error);

/* Valid once fitted, and for as long as the columns. */
Norms columns_norms(const Columns *columns);

/* Takes NULL too. */
void columns_free(Columns *columns);

#endif
