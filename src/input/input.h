/* Files into corpora. */
#ifndef SEQGRAM_INPUT_INPUT_H
#define SEQGRAM_INPUT_INPUT_H

#include "base/slice.h"
#include "corpus/corpora.h"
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

/* Documents that pass behind a corpus of columns in batches, which may never end. */
typedef struct {
    FileLayout layout; /* of the columns */
    bool (*is_label)(void *context, Slice text);

    /* Takes each document once, when a batch is full or when a pipe has no more for now. */
    bool (*answer)(void *context, Span documents, Error *error);
    void *context;
} Feed;

/* The caller has validated these. Strings are borrowed, and NULL when not given. */
typedef struct {
    InputSide train, inputs; /* `train` may have no paths */
    Unit unit;
    bool no_labels;    /* nothing in INPUT is one */
    bool needs_labels; /* so a table or JSON that has none is refused, and told why */
    LetterRule letter_rule;
    const char *sentence_end;
    size_t memory;    /* reading fails rather than pass this many bytes */
    bool all_vectors; /* gives each word that has one a symbol, after those of the documents */
    Spool *spool;     /* if the same input is to be read again */

    const Feed *feed;

    /* If set, hears the plan for each path before it is read, TRAIN first, and may refuse it. */
    bool (*approve)(void *context, const char *name, const ReadingPlan *plan, Error *error);
    void *context;
} InputOptions;

/* Reads TRAIN and then INPUT into empty corpora, each by its own cutting, and settles
 * the letters of the columns. Rows and columns each get at least one document. Within either, all
 * have labels or none does. */
MUST_CHECK bool input_read(const InputOptions *options, const Reporter *reporter,
                           const Corpora *corpora, Sides *sides, Error *error);

/* Reads INPUT for the options' feed. Documents that came whole before a failure are answered. */
MUST_CHECK bool input_feed(const InputOptions *options, const Reporter *reporter,
                           const Corpora *corpora, Error *error);

typedef bool FileVisitor(void *context, const char *path, Error *error);

/* Visits `path`, or if it is a folder, the files that input_read considers, in its order. */
MUST_CHECK bool input_visit_files(const char *path, FileVisitor *visit, void *context,
                                  Error *error);
bool is_folder(const char *path);

#endif
