/* Files into a corpus. */
#ifndef SEQGRAM_INPUT_INPUT_H
#define SEQGRAM_INPUT_INPUT_H

#include "base/slice.h"
#include "corpus/corpus.h"
#include "input/reading_plan.h"
#include "input/source/spool.h"

typedef enum { UNIT_DEFAULT, UNIT_SENTENCE, UNIT_DOCUMENT } Unit;

/* TRAIN or INPUT. */
typedef struct {
    TextList paths; /* "-" is standard input */
    FileLayout layout;
    const FileLayout *decided; /* NULL, or for each path a saved layout to take instead */
    const char *labels;        /* the path of a file of them */
    TextList path_labels;      /* none, or one for each path */
} InputSide;

/* The columns of a file's tokens. */
typedef struct {
    InputFormat format;
    size_t columns;
    bool characters;
    const char *names; /* of CoNLL-U's columns, else NULL */
} TokenShape;

/* What later documents need, beside the options, to be read as a corpus's were. */
typedef struct {
    TokenShape shape;
    Vocabulary stop_words;
} Tokenising;

/* Documents that pass behind a corpus of columns in batches, which may never end. */
typedef struct {
    const Tokenising *tokenising;
    FileLayout layout; /* of the columns */
    bool of_sequences; /* the columns are, so a line that starts as a record does is one */
    bool (*is_label)(void *context, Slice text);

    /* Takes each document once, when a batch is full or when a pipe has no more for now. */
    bool (*answer)(void *context, Span documents, Error *error);
    void *context;
} Feed;

/* The caller has validated these. Strings are borrowed, and NULL when not given. */
typedef struct {
    InputSide train, inputs; /* `train` may have no paths */
    Unit unit;
    bool keep_punctuation, lowercase;
    TextList factors;   /* as typed: column numbers or CoNLL-U names */
    bool single_factor; /* with no list: the first factor rather than all */
    TextList vectors;   /* each FACTOR=FILE */
    const char *sentence_end, *stop_words;
    size_t memory;     /* reading fails rather than pass this many bytes */
    bool all_vectors;  /* gives each word that has one a symbol, after those of the documents */
    Spool *spool;      /* if the same input is to be read again */
    Tokenising *learn; /* if set, it is filled in, and the caller frees its stop words */
    const Feed *feed;

    /* If set, hears the plan for each path before it is read, TRAIN first, and may refuse it. */
    bool (*approve)(void *context, const char *name, const ReadingPlan *plan, Error *error);
    void *context;
} InputOptions;

/* Reads TRAIN and then INPUT into a zeroed corpus, which the caller frees even after a failure.
 * Rows and columns each get at least one document. Within either, all have labels or none does. */
MUST_CHECK bool input_read(const InputOptions *options, const Reporter *reporter, Corpus *corpus,
                           Sides *sides, Error *error);

/* Reads INPUT for the options' feed. Documents that came whole before a failure are answered. */
MUST_CHECK bool input_feed(const InputOptions *options, const Reporter *reporter, Corpus *corpus,
                           Error *error);

typedef bool FileVisitor(void *context, const char *path, Error *error);

/* Visits `path`, or if it is a folder, the files that input_read considers, in its order. */
MUST_CHECK bool input_visit_files(const char *path, FileVisitor *visit, void *context,
                                  Error *error);
bool is_folder(const char *path);

#endif
