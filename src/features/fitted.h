/* A space as the files of features/ see it. N-grams have a table of their own, and
 * the other kernels are walked, with a dictionary for each term. */
#ifndef SEQGRAM_FEATURES_FITTED_H
#define SEQGRAM_FEATURES_FITTED_H

#include "features/dictionary.h"
#include "features/space.h"

struct FeatureSpace {
    View view;
    size_t count, longest;
    Frequencies frequencies;  /* of symbols; and the n-grams, with or without TF-IDF */
    Dictionary *dictionaries; /* by a term's first factor */
    size_t dictionary_count, features_before[MAX_TERMS];
};

/* Empty, or NULL if memory ran out. */
MUST_CHECK FeatureSpace *space_new(const View *view);

/* Sets the counts from the table or the dictionaries. */
void space_add_up(FeatureSpace *space);

static inline bool is_of_ngrams(const View *view) {
    return view->kernel.kind == KERNEL_NGRAM;
}

static inline Views view_alone(const View *view, bool normalize) {
    return (Views){.items = {*view}, .count = 1, .normalize = normalize};
}

static inline size_t term_first_factor(const Term *term) {
    return (size_t)(term->factors[0] - term->corpus->factors);
}

#endif
