/* The state of one input_read, and the steps by which every format adds to the corpus: they
 * normalise symbols, drop stop words and hold the limits. */
#ifndef SEQGRAM_INPUT_READING_H
#define SEQGRAM_INPUT_READING_H

#include "input/input.h"
#include "input/source/source.h"
#include "input/spellings.h"

/* How often something happened, and where it first did. */
typedef struct {
    size_t count;
    Symbol source;
    size_t line;
} Tally;

/* What the files must agree on. */
typedef struct {
    size_t columns;
    bool conllu, characters;
    const char *format;
    Symbol source;
} Shape;

typedef struct {
    const InputOptions *options;
    const Reporter *reporter;
    Corpus *corpus;
    Error *error;
    Sides sides;
    Vocabulary stop_words;
    Shape shape;
    unsigned usable_options; /* by any format met so far */
    char table_delimiter;    /* of the last table, or NUL before any */
    bool labels_from_file;   /* so the documents' own do not matter */
    uint64_t earlier_bytes;  /* of the files before this one */
    size_t unchecked_bytes;  /* added since memory was last checked */

    /* The file being read. */
    Source source;
    Symbol source_symbol;
    const char *format_name;
    Slice path_in_folder; /* empty for a file that was named itself */
    Split split;

    /* The open document. */
    size_t first_token;
    bool within_text, after_space;
    size_t line_ends; /* since the last run of plain text */
    Buffer gap;       /* the white space since then, if bytes are tokens */

    Spelling *spellings;
    Symbol byte_successors[256]; /* each one-byte token's symbol plus one, once it is known */
    Buffer composed, folded, breaks;

    Tally strays, inherited_labels, long_sentences, extra_tabs;
    size_t missing_lemmas, sentence_end_tokens;
} Reading;

/* Completes a Reading that is zeroed but for its first four members. */
MUST_CHECK bool reading_start(Reading *reading);

/* Fails, as the source does, once the files have given more text than the budget allows. */
MUST_CHECK bool reading_check_text(Reading *reading);

/* As source_next, for the file being read, with that check. */
MUST_CHECK bool reading_next_line(Reading *reading, Slice *line);

/* Puts a symbol in NFC and folds it if asked. The result is valid until the next such call. */
MUST_CHECK bool reading_normalize(Reading *reading, Slice *text);

/* A token from all the columns of the file, of which the one at `form` is the word form. */
MUST_CHECK bool reading_add_columns(Reading *reading, const Slice *columns, size_t form);

/* A token of plain text that is in NFC already. */
MUST_CHECK bool reading_add_word(Reading *reading, Slice word);

/* A token for each character, or byte if that is the split, of text that is normalised already. */
MUST_CHECK bool reading_add_characters(Reading *reading, Slice text);

MUST_CHECK bool reading_end_sentence(Reading *reading);
MUST_CHECK bool reading_end_document(Reading *reading, size_t line, Symbol label, Symbol id);

/* Each is NO_SYMBOL for blank text. */
MUST_CHECK bool reading_label(Reading *reading, Slice text, Symbol *label);
MUST_CHECK bool reading_id(Reading *reading, Slice text, Symbol *id);

/* The comment key, attribute or column that holds labels. */
Slice reading_label_key(const Reading *reading);

/* Fails, at the present line of `source`, if the corpus and `more` bytes pass the budget. */
MUST_CHECK bool reading_check_memory(Reading *reading, Source *source, size_t more);

/* Opens a file of labels, stop words or vectors. */
MUST_CHECK bool reading_open_list(const Reading *reading, Source *source, const char *path);

void reading_tally(const Reading *reading, Tally *tally, size_t line, size_t count);
void reading_free(Reading *reading);

#endif
