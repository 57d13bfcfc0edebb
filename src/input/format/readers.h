/* The input formats. A new one is a file with its reader, a row in format.c, and its signs in
 * detect.c. */
#ifndef SEQGRAM_INPUT_FORMAT_READERS_H
#define SEQGRAM_INPUT_FORMAT_READERS_H

#include "input/reading.h"

/* The options that only some formats can use. */
enum {
    USES_SPLIT = 1 << 0,
    USES_WORDS = 1 << 1,
    USES_LOWERCASE = 1 << 2,
    USES_UNIT = 1 << 3,
    USES_SENTENCE_END = 1 << 4,
    USES_LABEL_FROM = 1 << 5,
    USES_COLUMNS = 1 << 6,
    USES_KEEP_EMPTY = 1 << 7,
};

typedef struct {
    const char *name;
    bool (*read)(Reading *reading); /* the whole of reading->source */
    unsigned options;
} FormatReader;

const FormatReader *format_of(InputFormat format);

/* An option that was given but is not among the `usable`, or NULL. */
const char *format_unusable_option(const InputOptions *options, unsigned usable);

/* Judges reading->source by its first lines, and leaves them unread. */
MUST_CHECK bool format_detect(Reading *reading, InputFormat *format);

MUST_CHECK bool read_tokens(Reading *reading);
MUST_CHECK bool read_conllu(Reading *reading);
MUST_CHECK bool read_moses(Reading *reading);
MUST_CHECK bool read_lines(Reading *reading);
MUST_CHECK bool read_table(Reading *reading);
MUST_CHECK bool read_file(Reading *reading);
MUST_CHECK bool read_fasta(Reading *reading);

/* Each takes a preview of a source. */
bool looks_like_conllu(Source preview);
bool looks_like_moses(Source preview);
bool looks_like_fasttext(Source preview);
bool looks_like_fasta(Source preview);

/* TreeTagger writes <unknown> for a lemma, and two such words are not alike for that. */
void replace_unknown_lemmas(Slice *columns, size_t count);

#endif
