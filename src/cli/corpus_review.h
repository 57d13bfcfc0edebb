/* Documents that were read as asked, but that would spoil an experiment unseen. */
#ifndef SEQGRAM_CLI_CORPUS_REVIEW_H
#define SEQGRAM_CLI_CORPUS_REVIEW_H

#include "corpus/corpus.h"

/* Gives each warning that is due, once. `folded` says that the symbols' case was. */
MUST_CHECK bool review_corpus(const Corpus *corpus, Sides sides, bool folded,
                              const Reporter *reporter, Error *error);

#endif
