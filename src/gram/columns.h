/* The columns of a matrix, to which batches of rows are applied. */
#ifndef SEQGRAM_GRAM_COLUMNS_H
#define SEQGRAM_GRAM_COLUMNS_H

#include "gram/job.h"

typedef struct Columns Columns;

MUST_CHECK bool columns_new(const GramJob *job, Columns **columns, Error *error);

/* Takes NULL too. */
void columns_free(Columns *columns);

#endif
