/* The windows of the loose-phrase kernel. */
#ifndef SEQGRAM_KERNEL_WINDOWS_H
#define SEQGRAM_KERNEL_WINDOWS_H

#include "corpus/corpus.h"
#include "kernel/options.h"

/* Tokens of the corpus. Those before `lead_end` are the lead, Brank's distinguished positions: a
 * set of positions is counted in the one window that has its first position in the lead. */
typedef struct {
    size_t begin, lead_end, end;
} Window;

/* A word's count in a window, and in the window less its lead. */
typedef struct {
    Symbol symbol;
    uint32_t all, rest;
} BagItem;

size_t window_count(const Corpus *corpus, WindowShape shape, size_t document);
Window window_at(const Corpus *corpus, WindowShape shape, size_t document, size_t number);

/* The most tokens in any window of the corpus. */
size_t window_widest(const Corpus *corpus, WindowShape shape);

/* The tokens of all of a document's windows together. */
size_t window_tokens(const Corpus *corpus, WindowShape shape, size_t document);

/* WINDOW_DOCUMENT if no document outgrows one window, which counts the same sets. */
WindowShape window_simplest(const Corpus *corpus, WindowShape shape);

static inline bool windows_overlap(WindowShape shape) {
    return (shape.family == WINDOW_WORDS || shape.family == WINDOW_SENTENCES) && shape.size > 1;
}

/* Writes the window's distinct words in order of first position, so those of the lead come first,
 * and returns their number. places[symbol] must be 0 for every symbol, and becomes one more than
 * the word's place in the bag until bag_forget. */
size_t bag_gather(const Symbol *symbols, Window window, BagItem *bag, uint32_t *places);
void bag_forget(const BagItem *bag, size_t size, uint32_t *places);

#endif
