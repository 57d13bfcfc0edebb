#include "corpus/vocabulary.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ (hash >> 32);
}

static uint32_t hash_text(const char *text, size_t length) {
    uint64_t hash = length, word;
    for (; length >= sizeof word; text += sizeof word, length -= sizeof word) {
        memcpy(&word, text, sizeof word);
        hash = mix(hash, word);
    }
    word = 0;
    for (size_t i = 0; i < length; i++)
        word = word << 8 | (unsigned char)text[i];
    return (uint32_t)mix(mix(hash, word), 0);
}

static size_t start_of(const Vocabulary *vocabulary, Symbol symbol) {
    return symbol ? vocabulary->ends[symbol - 1] : 0;
}

const char *vocabulary_text(const Vocabulary *vocabulary, Symbol symbol) {
    return vocabulary->spellings.bytes + start_of(vocabulary, symbol);
}

size_t vocabulary_length(const Vocabulary *vocabulary, Symbol symbol) {
    return vocabulary->ends[symbol] - start_of(vocabulary, symbol) - 1;
}

/* The slot that holds the text, or the empty one where it belongs. */
static VocabularySlot *find_slot(const Vocabulary *vocabulary, const char *text, size_t length,
                                 uint32_t hash) {
    size_t mask = vocabulary->slot_count - 1;
    for (size_t i = hash & mask;; i = (i + 1) & mask) {
        VocabularySlot *slot = &vocabulary->slots[i];
        Symbol symbol = slot->successor - 1;
        if (!slot->successor ||
            (slot->hash == hash && vocabulary_length(vocabulary, symbol) == length &&
             (!length || memcmp(vocabulary_text(vocabulary, symbol), text, length) == 0)))
            return slot;
    }
}

static bool double_slots(Vocabulary *vocabulary) {
    size_t count = larger(vocabulary->slot_count * 2, 64);
    VocabularySlot *slots = allocate_zeroed(count, sizeof *slots);
    if (!slots)
        return false;
    for (size_t old = 0; old < vocabulary->slot_count; old++) {
        if (!vocabulary->slots[old].successor)
            continue;
        size_t i = vocabulary->slots[old].hash & (count - 1);
        while (slots[i].successor)
            i = (i + 1) & (count - 1);
        slots[i] = vocabulary->slots[old];
    }
    free(vocabulary->slots);
    vocabulary->slots = slots;
    vocabulary->slot_count = count;
    return true;
}

bool vocabulary_add(Vocabulary *vocabulary, const char *text, size_t length, Symbol *symbol) {
    if (vocabulary->count >= vocabulary->slot_count / 2 && !double_slots(vocabulary))
        return false;
    uint32_t hash = hash_text(text, length);
    VocabularySlot *slot = find_slot(vocabulary, text, length, hash);
    if (!slot->successor) {
        if (vocabulary->count + 1 >= NO_SYMBOL ||
            !RESERVE(vocabulary->ends, vocabulary->end_capacity, vocabulary->count + 1) ||
            !buffer_reserve(&vocabulary->spellings, length + 1) ||
            !buffer_append(&vocabulary->spellings, text, length) ||
            !buffer_append(&vocabulary->spellings, "", 1))
            return false;
        vocabulary->ends[vocabulary->count++] = vocabulary->spellings.length;
        *slot = (VocabularySlot){hash, (Symbol)vocabulary->count};
    }
    *symbol = slot->successor - 1;
    return true;
}

Symbol vocabulary_find(const Vocabulary *vocabulary, const char *text, size_t length) {
    if (!vocabulary->count)
        return NO_SYMBOL;
    return find_slot(vocabulary, text, length, hash_text(text, length))->successor - 1;
}

/* Later slots of the run move up, so that no search stops short at the hole. */
static void empty_slot(Vocabulary *vocabulary, size_t hole) {
    VocabularySlot *slots = vocabulary->slots;
    size_t mask = vocabulary->slot_count - 1;
    for (size_t i = (hole + 1) & mask; slots[i].successor; i = (i + 1) & mask)
        if (((i - slots[i].hash) & mask) >= ((i - hole) & mask)) {
            slots[hole] = slots[i];
            hole = i;
        }
    slots[hole] = (VocabularySlot){0};
}

void vocabulary_truncate(Vocabulary *vocabulary, size_t count) {
    for (; vocabulary->count > count; vocabulary->count--) {
        Symbol last = (Symbol)vocabulary->count - 1;
        const char *text = vocabulary_text(vocabulary, last);
        size_t length = vocabulary_length(vocabulary, last);
        VocabularySlot *slot = find_slot(vocabulary, text, length, hash_text(text, length));
        empty_slot(vocabulary, (size_t)(slot - vocabulary->slots));
        vocabulary->spellings.length = start_of(vocabulary, last);
    }
}

size_t vocabulary_bytes(const Vocabulary *vocabulary) {
    return vocabulary->spellings.capacity + vocabulary->end_capacity * sizeof *vocabulary->ends +
           vocabulary->slot_count * sizeof *vocabulary->slots;
}

void vocabulary_free(Vocabulary *vocabulary) {
    buffer_free(&vocabulary->spellings);
    free(vocabulary->ends);
    free(vocabulary->slots);
    *vocabulary = (Vocabulary){0};
}
