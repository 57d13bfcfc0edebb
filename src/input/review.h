/* Checks, once the documents are read, for what would spoil an experiment unseen. */
#ifndef SEQGRAM_INPUT_REVIEW_H
#define SEQGRAM_INPUT_REVIEW_H

#include "input/reading.h"

/* Fails if some of the documents have labels and some have none. */
MUST_CHECK bool guard_missing_labels(const Reading *reading, Span documents);

/* Warns of any bytes that were read as Windows-1252. */
void guard_strays(const Reading *reading, const char *name, size_t line, size_t count);

/* Gives each warning that is due, once. */
MUST_CHECK bool guard_corpus(Reading *reading);

#endif
