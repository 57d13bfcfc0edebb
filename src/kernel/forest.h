/* A term's features in some documents, seen as a trie: a feature is a string of letters, and a
 * letter is a symbol of one factor. A phrase is spelt in ascending order. A forest is constant once
 * built. */
#ifndef SEQGRAM_KERNEL_FOREST_H
#define SEQGRAM_KERNEL_FOREST_H

#include "base/arena.h"
#include "kernel/feature.h"
#include "kernel/term.h"

typedef uint32_t Letter;

/* The letters of a term's factor d start at first[d]. */
typedef struct {
    const Term *term;
    size_t first[MAX_FACTORS + 1], size;
} Alphabet;

Alphabet alphabet_of(const Term *term);

/* Among the term's factors. */
static inline size_t alphabet_factor(const Alphabet *alphabet, Letter letter) {
    size_t d = 0;
    while (letter >= alphabet->first[d + 1])
        d++;
    return d;
}

static inline double alphabet_weight(const Alphabet *alphabet, Letter letter) {
    return alphabet->term->weights[alphabet_factor(alphabet, letter)];
}

FeaturePart alphabet_part(const Alphabet *alphabet, Letter letter);

/* A distinct word of a window. Each window's words are in ascending order. */
typedef struct {
    Letter letter;
    uint32_t all, rest;      /* copies in the window, and outside its lead */
    uint32_t later : 31;     /* words after this one in the window */
    uint32_t lead_ahead : 1; /* this word or a later one is in the lead */
} WindowWord;

/* Where a feature may start. `document` counts within the forest, and `place` is a position in the
 * document, or for phrases one of the forest's words. */
typedef struct {
    Letter letter;
    uint32_t document, place;
} Root;

typedef struct {
    const Alphabet *alphabet;
    const size_t *documents; /* of the corpus */
    size_t document_count;
    WindowWord *words;
    Root *roots; /* in order of document and place */
    size_t root_count;
} Forest;

/* No document has more roots than this. */
size_t forest_roots(const Term *term, size_t document);

/* The memory for a forest whose documents have this many roots in all. */
size_t forest_bytes(const Term *term, size_t roots);

/* `places` is as bag_gather wants it. False if the arena is too small. */
MUST_CHECK bool forest_build(Forest *forest, const Alphabet *alphabet, const size_t *documents,
                             size_t count, uint32_t *places, Arena *arena);

/* Copies the roots in order of letter, so that each letter can be walked alone in little memory.
 * `ends` has a zero for each letter, and gets where its roots end. */
void forest_sort_roots(const Forest *forest, Root *sorted, uint32_t *ends);

enum { MAX_BATCHES = 32 };

/* Cuts the letters into at most `most` runs with about equal numbers of roots, given their `ends`.
 * Returns the number of runs. */
size_t forest_cut_letters(const Forest *forest, const uint32_t *ends, size_t most, Span *batches);

/* Upper bounds, which may be infinite, on a walk's steps in a document and on its features. */
typedef struct {
    double steps, features;
} WalkBounds;

WalkBounds forest_bounds(const Alphabet *alphabet, size_t document);

#endif
