/* Word vectors in the text format of word2vec, GloVe and fastText. */
#ifndef SEQGRAM_INPUT_VECTORS_H
#define SEQGRAM_INPUT_VECTORS_H

#include "input/reading.h"

/* Loads the vectors of the symbols that the corpus has, for each FACTOR=FILE of the options. */
MUST_CHECK bool read_vectors(Reading *reading);

#endif
