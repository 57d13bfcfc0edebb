/* Where sentences end in plain text. A run is a stretch of text with no white space. */
#ifndef SEQGRAM_INPUT_TEXT_SENTENCE_H
#define SEQGRAM_INPUT_TEXT_SENTENCE_H

#include "base/slice.h"

/* Whether white space after this run ends a sentence. */
bool run_ends_sentence(Slice run);

/* The length of the run up to the end of its first sentence, if that ends in a Chinese or Japanese
 * stop, which needs no space after it; otherwise 0. */
size_t run_wide_sentence_length(Slice run);

#endif
