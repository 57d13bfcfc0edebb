/* Byte strings numbered from 0 in order of first sight, and compared exactly.
 * A zeroed Vocabulary is empty. Any number of threads may read one that is not changing. */
#ifndef SEQGRAM_CORPUS_VOCABULARY_H
#define SEQGRAM_CORPUS_VOCABULARY_H

#include "base/buffer.h"

#include <stdint.h>

typedef uint32_t Symbol;

#define NO_SYMBOL UINT32_MAX

typedef struct {
    uint32_t hash;
    Symbol successor; /* the symbol plus one, so that 0 is an empty slot */
} VocabularySlot;

typedef struct {
    size_t count;
    Buffer spellings; /* each followed by a NUL */
    size_t *ends;
    size_t end_capacity;
    VocabularySlot *slots;
    size_t slot_count;
} Vocabulary;

/* False if memory ran out. */
MUST_CHECK bool vocabulary_add(Vocabulary *vocabulary, const char *text, size_t length,
                               Symbol *symbol);

/* NO_SYMBOL if absent. */
Symbol vocabulary_find(const Vocabulary *vocabulary, const char *text, size_t length);

/* NUL-terminated, and valid until the next addition. */
const char *vocabulary_text(const Vocabulary *vocabulary, Symbol symbol);
size_t vocabulary_length(const Vocabulary *vocabulary, Symbol symbol);

/* Forgets the symbols from `count` on, at a cost that depends on those alone. */
void vocabulary_truncate(Vocabulary *vocabulary, size_t count);
size_t vocabulary_bytes(const Vocabulary *vocabulary);
void vocabulary_free(Vocabulary *vocabulary);

#endif
