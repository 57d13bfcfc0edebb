/* Files into a corpus. */
#ifndef SEQGRAM_INPUT_INPUT_H
#define SEQGRAM_INPUT_INPUT_H

#include "corpus/corpus.h"

/* In each choice, 0 means that the user made none, so that an option which the format cannot use
 * is told from a default. */
typedef enum {
    INPUT_AUTO,
    INPUT_TOKENS,
    INPUT_CONLLU,
    INPUT_MOSES,
    INPUT_LINES,
    INPUT_TABLE,
    INPUT_FILES,
    INPUT_FASTA,
} InputFormat;

typedef enum { SPLIT_DEFAULT, SPLIT_WORDS, SPLIT_SPACES, SPLIT_CHARS, SPLIT_BYTES } Split;
typedef enum { UNIT_DEFAULT, UNIT_SENTENCE, UNIT_DOCUMENT } Unit;
typedef enum { HEADER_DETECT, HEADER_YES, HEADER_NO } Header;

typedef struct {
    const char **items;
    size_t count;
} TextList;

/* Strings are borrowed, and NULL when not given. */
typedef struct {
    TextList inputs; /* at least one; "-" is standard input */
    TextList train;
    InputFormat format;
    Split split;
    Unit unit;
    Header header;
    char delimiter;
    bool keep_punctuation, lowercase, keep_empty;
    TextList factors;   /* as typed: column numbers or CoNLL-U names */
    bool single_factor; /* with no list: the first factor rather than all */
    TextList vectors;   /* each FACTOR=FILE */
    TextList text_from;
    const char *label_from, *id_from, *sentence_end, *encoding;
    const char *stop_words, *labels, *train_labels; /* paths */
    size_t memory; /* reading fails rather than pass this many bytes */
} InputOptions;

/* Reads TRAIN and then INPUT into a zeroed corpus, which the caller frees even after a failure.
 * Rows and columns each get at least one document. Within either, all have labels or none does. */
MUST_CHECK bool input_read(const InputOptions *options, const Reporter *reporter, Corpus *corpus,
                           Sides *sides, Error *error);

typedef bool FileVisitor(void *context, const char *path, Error *error);

/* Visits `path`, or if it is a folder, the files that input_read takes from it, in that order. */
MUST_CHECK bool input_visit_files(const char *path, FileVisitor *visit, void *context,
                                  Error *error);

#endif
