/* A cache from short spellings, as the file has them, to their symbols. Most tokens are a few
 * common words, and a hit saves normalising them and the vocabulary's several trips to memory. */
#ifndef SEQGRAM_INPUT_SPELLINGS_H
#define SEQGRAM_INPUT_SPELLINGS_H

#include "base/slice.h"
#include "corpus/vocabulary.h"

enum { SPELLING_BYTES = 16, SPELLING_BITS = 14, SPELLING_SLOTS = 1 << SPELLING_BITS };

/* The key is the whole spelling, so a hit is exact. A zeroed slot is empty. */
typedef struct {
    uint64_t head, tail;
    uint32_t kind; /* the length and the factor */
    Symbol symbol;
} Spelling;

static inline uint64_t load_halves(const char *first, const char *second) {
    uint32_t high, low;
    memcpy(&high, first, sizeof high);
    memcpy(&low, second, sizeof low);
    return (uint64_t)high << 32 | low;
}

/* For 1 to SPELLING_BYTES bytes. The loads overlap, to cover any such length with no loop. */
static inline Spelling spelling_key(Slice text, size_t factor) {
    Spelling key = {.kind = (uint32_t)(factor << 8 | text.length)};
    const unsigned char *bytes = (const unsigned char *)text.bytes;
    if (text.length < 4) {
        key.head = (uint64_t)bytes[0] << 16 | (uint64_t)bytes[text.length / 2] << 8 |
                   bytes[text.length - 1];
        return key;
    }
    size_t step = text.length / 8 * 4;
    const char *last = text.bytes + text.length - 4;
    key.head = load_halves(text.bytes, text.bytes + step);
    key.tail = load_halves(last, last - step);
    return key;
}

static inline Spelling *spelling_slot(Spelling *slots, Spelling key) {
    uint64_t hash = (key.head * 0x9e3779b97f4a7c15U + key.kind) ^ key.tail;
    return &slots[hash * 0xbf58476d1ce4e5b9U >> (64 - SPELLING_BITS)];
}

static inline bool spelling_matches(const Spelling *slot, Spelling key) {
    return slot->head == key.head && slot->tail == key.tail && slot->kind == key.kind;
}

#endif
