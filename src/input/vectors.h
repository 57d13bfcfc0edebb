/* Word vectors in the text format of word2vec, GloVe and fastText. */
#ifndef SEQGRAM_INPUT_VECTORS_H
#define SEQGRAM_INPUT_VECTORS_H

#include "input/reading.h"

/* The FILE of FACTOR=FILE, or NULL if it is not written so. */
const char *vectors_path(const char *argument);

/* Loads the vectors of the symbols that the corpus has, for each FACTOR=FILE of the options. */
MUST_CHECK bool read_vectors(Reading *reading);

#endif
