/* The directory of a small inverted index: for each symbol, where its entries lie. */
#ifndef SEQGRAM_ENGINE_RUNS_H
#define SEQGRAM_ENGINE_RUNS_H

#include "corpus/vocabulary.h"

/* All zero for a symbol with no entries. Entries are numbered from 1. */
typedef struct {
    uint32_t first, end;
} Run;

/* Gives each listed symbol an empty run with room for as many entries as it has listings. The
 * caller fills runs[symbol].end++. */
static inline void runs_place(Run *runs, const Symbol *symbols, size_t count) {
    for (size_t i = 0; i < count; i++)
        runs[symbols[i]].end++;
    uint32_t next = 1;
    for (size_t i = 0; i < count; i++) {
        Run *run = &runs[symbols[i]];
        if (!run->first) {
            run->first = next;
            next += run->end;
            run->end = run->first;
        }
    }
}

static inline void runs_clear(Run *runs, const Symbol *symbols, size_t count) {
    for (size_t i = 0; i < count; i++)
        runs[symbols[i]] = (Run){0};
}

#endif
