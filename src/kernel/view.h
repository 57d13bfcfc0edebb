/* A kernel is a sum of views, each a kernel with its own tokens. A single kernel is a sum of one.
 */
#ifndef SEQGRAM_KERNEL_VIEW_H
#define SEQGRAM_KERNEL_VIEW_H

#include "corpus/corpora.h"
#include "kernel/options.h"

typedef struct {
    Cutting cutting;
    KernelOptions kernel;
    double weight;  /* of its normalised kernel in a sum of several; finite, and 0 or more */
    Corpus *corpus; /* borrowed, and shared by the views that are cut alike */
} View;

/* Together they have at most MAX_TERMS terms: one each, or if combined, one for each factor. */
typedef struct {
    View items[MAX_VIEWS];
    size_t count;
    bool normalize;
} Views;

/* Gives each view a corpus, which is empty if it is new. False if memory ran out. */
MUST_CHECK bool views_attach(Views *views, Corpora *corpora);

/* The corpus with the documents' labels and ids. */
static inline const Corpus *views_documents(const Views *views) {
    return corpus_named(views->items[0].corpus);
}

/* How many self-kernels of each column one view is normalised by, and all of them. */
size_t view_norm_count(const Views *views, size_t view);
size_t views_norm_count(const Views *views);

bool views_limit_gaps(const Views *views);
size_t views_corpus_bytes(const Views *views);

#endif
