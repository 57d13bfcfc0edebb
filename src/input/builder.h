/* The steps by which tokens and documents enter a corpus: they choose the factors, normalise
 * symbols, drop stop words and hold the limits. */
#ifndef SEQGRAM_INPUT_BUILDER_H
#define SEQGRAM_INPUT_BUILDER_H

#include "input/input.h"
#include "input/source/source.h"
#include "input/spellings.h"

typedef struct {
    const InputOptions *options;
    Corpus *corpus;
    Error *error;

    Source *source; /* being read, where failures are placed */
    Symbol source_symbol;
    bool labels_given;         /* so the documents' own do not matter */
    bool takes_empty;          /* symbols, which in most formats are a fault */
    bool capitals;             /* characters become them, to match those of FASTA */
    size_t picks[MAX_FACTORS]; /* each factor's column in this file, from 0 */
    TokenShape first;          /* which all files must have */
    Symbol first_source;
    size_t vector_factors[MAX_FACTORS]; /* the one that each of the options' vectors is for */

    Vocabulary stop_words;
    size_t first_token;     /* of the open document */
    size_t unchecked_bytes; /* added since memory was last checked */
    Spelling *spellings;
    Symbol byte_successors[256]; /* each one-byte token's symbol plus one, once it is known */
    Buffer composed, folded;

    bool (*after_document)(void *context); /* may be NULL */
    void *context;
} CorpusBuilder;

/* Completes a CorpusBuilder that is zeroed but for its first three members. */
MUST_CHECK bool builder_start(CorpusBuilder *builder);

/* Call it before a file's first token. The first file settles the factors. */
MUST_CHECK bool builder_shape(CorpusBuilder *builder, TokenShape shape);

/* The place of `name` among names with spaces between, in any case; NO_COLUMN if it is not there.
 */
size_t find_named_column(const char *names, Slice name);

/* Puts a symbol in NFC and folds it if asked. The result is valid until the next such call. */
MUST_CHECK bool builder_normalize(CorpusBuilder *builder, Slice *text);

/* A token from the columns of the file, of which the one at `form` is the word form. */
MUST_CHECK bool builder_add_columns(CorpusBuilder *builder, const Slice *columns, size_t form);

/* A token of plain text that is in NFC already. */
MUST_CHECK bool builder_add_word(CorpusBuilder *builder, Slice word);

/* A token for each character, or each byte, of text that is normalised already. */
MUST_CHECK bool builder_add_characters(CorpusBuilder *builder, Slice text, bool bytes);

MUST_CHECK bool builder_end_sentence(CorpusBuilder *builder);
MUST_CHECK bool builder_end_document(CorpusBuilder *builder, size_t line, Symbol label, Symbol id);

/* Each is NO_SYMBOL for blank text. */
MUST_CHECK bool builder_label(CorpusBuilder *builder, Slice text, Symbol *label);
MUST_CHECK bool builder_id(CorpusBuilder *builder, Slice text, Symbol *id);

/* A label from outside the document, which overrules its own. */
MUST_CHECK bool builder_given_label(CorpusBuilder *builder, Slice text, Symbol *label);

/* As corpus_rewind, between documents. */
void builder_rewind(CorpusBuilder *builder, const CorpusMark *mark);

/* Fails if the corpus and `more` bytes pass the budget. */
MUST_CHECK bool builder_check_memory(CorpusBuilder *builder, size_t more);
void builder_free(CorpusBuilder *builder);

#endif
