/* Which columns of the files become the corpus's factors. */
#ifndef SEQGRAM_INPUT_FACTORS_H
#define SEQGRAM_INPUT_FACTORS_H

#include "input/reading.h"

/* CoNLL-U's columns, from 0. */
enum { CONLLU_FORM = 1, CONLLU_LEMMA = 2, CONLLU_COLUMNS = 10 };

/* Each format calls one of these before a file's first token. The first file settles the factors,
 * and the others must have its shape. */
MUST_CHECK bool factors_of_columns(Reading *reading, size_t columns);
MUST_CHECK bool factors_of_conllu(Reading *reading);
MUST_CHECK bool factors_of_text(Reading *reading, Split usual);

/* The column, from 1, that `name` means in the value of `option`. */
MUST_CHECK bool factors_find_column(const Reading *reading, const char *option, Slice name,
                                    size_t *column);

#endif
