/* What the columns are written in, and the spelling of nucleotides. */
#ifndef SEQGRAM_INPUT_CHECKS_LETTERS_H
#define SEQGRAM_INPUT_CHECKS_LETTERS_H

#include "corpus/corpus.h"

#define NUCLEOTIDE_CODES "ACGTURYSWKMBDHVNX-.*"

/* How often each character occurs. A zeroed one is empty. */
typedef struct {
    size_t counts[128]; /* a letter under its capital, and what is not ASCII under '?' */
    size_t total, lower;
} Composition;

void composition_add(Composition *composition, char letter, size_t count);
size_t composition_count(const Composition *composition, const char *capitals);

/* Whether the letters alone show it. */
bool composition_is_nucleic(const Composition *composition);
bool composition_is_protein(const Composition *composition);

/* Fills in the corpus's writing, and gives nucleotides one case, and T for U. False if memory ran
 * out. */
MUST_CHECK bool letters_settle(Corpus *corpus, Span columns, LetterRule rule);

/* Respells each nucleotide that the columns lack, if they have it in another case, or as T or U. */
void letters_respell(Corpus *corpus, Span rows);

/* The one that was asked for, or else the usual one of such sequences, or NULL. */
const char *letters_alphabet(const Corpus *corpus);

/* '?' unless the symbol is one ASCII character. */
char letter_of(const Vocabulary *vocabulary, Symbol symbol);

/* The script of a symbol that starts with a letter of one, or NULL. */
const char *script_of(const Vocabulary *vocabulary, Symbol symbol);

#endif
