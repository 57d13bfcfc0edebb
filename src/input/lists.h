/* The files that go with a corpus. */
#ifndef SEQGRAM_INPUT_LISTS_H
#define SEQGRAM_INPUT_LISTS_H

#include "input/reading.h"

MUST_CHECK bool read_stop_words(Reading *reading, const char *path);

/* Gives each of the documents the label on its line. `side` is TRAIN or INPUT. */
MUST_CHECK bool read_labels(Reading *reading, const char *path, Span documents, const char *side);

#endif
