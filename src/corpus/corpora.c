#include "corpus/corpora.h"

#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool same_list(TextList a, TextList b) {
    bool same = a.count == b.count;
    for (size_t i = 0; same && i < a.count; i++)
        same = same_text(a.items[i], b.items[i]);
    return same;
}

static bool cut_alike(const Cutting *a, const Cutting *b) {
    return a->split == b->split && a->keep_punctuation == b->keep_punctuation &&
           a->lowercase == b->lowercase && same_list(a->factors, b->factors) &&
           a->single_factor == b->single_factor && same_list(a->vectors, b->vectors) &&
           same_text(a->stop_words, b->stop_words) && same_text(a->alphabet, b->alphabet) &&
           a->both_strands == b->both_strands;
}

Corpus *corpora_add(Corpora *corpora, const Cutting *cutting) {
    Corpus *corpus = RESERVE(corpora->items, corpora->capacity, corpora->count + 1)
                         ? allocate_zeroed(1, sizeof *corpus)
                         : NULL;
    if (!corpus)
        return NULL;
    corpus->cutting = *cutting;
    corpus->first = corpora->count ? corpora->items[0] : NULL;
    return corpora->items[corpora->count++] = corpus;
}

Corpus *corpora_share(Corpora *corpora, const Cutting *cutting) {
    for (size_t i = 0; i < corpora->count; i++)
        if (cut_alike(&corpora->items[i]->cutting, cutting))
            return corpora->items[i];
    return corpora_add(corpora, cutting);
}

size_t corpora_bytes(const Corpora *corpora) {
    size_t bytes = 0;
    for (size_t i = 0; i < corpora->count; i++)
        bytes += corpus_bytes(corpora->items[i]);
    return bytes;
}

void corpora_free(Corpora *corpora) {
    for (size_t i = 0; i < corpora->count; i++) {
        corpus_free(corpora->items[i]);
        free(corpora->items[i]);
    }
    free(corpora->items);
    *corpora = (Corpora){0};
}

ViewTitle view_title(size_t view) {
    ViewTitle title = {""};
    if (view)
        snprintf(title.text, sizeof title.text, "view %zu: ", view);
    return title;
}
