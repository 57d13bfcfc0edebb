/* The same documents, cut in several ways. */
#ifndef SEQGRAM_CORPUS_CORPORA_H
#define SEQGRAM_CORPUS_CORPORA_H

#include "corpus/corpus.h"

/* Documents have the same numbers in each, and the first alone holds their sources, labels and ids.
 * A zeroed Corpora is empty. A corpus never moves. */
typedef struct {
    Corpus **items;
    size_t count, capacity;
} Corpora;

/* Adds an empty corpus. NULL if memory ran out. */
MUST_CHECK Corpus *corpora_add(Corpora *corpora, const Cutting *cutting);
/* The same, unless there is one with that cutting. */
MUST_CHECK Corpus *corpora_share(Corpora *corpora, const Cutting *cutting);

size_t corpora_bytes(const Corpora *corpora);
void corpora_free(Corpora *corpora);

typedef struct {
    char text[32];
} ViewTitle;

/* "view 2: ", or nothing for 0. */
ViewTitle view_title(size_t view);

#endif
