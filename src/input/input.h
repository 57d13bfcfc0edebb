/* Files into a corpus. */
#ifndef SEQGRAM_INPUT_INPUT_H
#define SEQGRAM_INPUT_INPUT_H

#include "corpus/corpus.h"
#include "input/reading_plan.h"

typedef enum { UNIT_DEFAULT, UNIT_SENTENCE, UNIT_DOCUMENT } Unit;

/* TRAIN or INPUT. */
typedef struct {
    TextList paths; /* "-" is standard input */
    FileLayout layout;
    const FileLayout *decided; /* NULL, or for each path a saved layout to take instead */
    const char *labels;        /* the path of a file of them */
    TextList path_labels;      /* none, or one for each path */
} InputSide;

/* The caller has validated these. Strings are borrowed, and NULL when not given. */
typedef struct {
    InputSide train, inputs; /* `train` may have no paths */
    Unit unit;
    bool keep_punctuation, lowercase;
    TextList factors;   /* as typed: column numbers or CoNLL-U names */
    bool single_factor; /* with no list: the first factor rather than all */
    TextList vectors;   /* each FACTOR=FILE */
    const char *sentence_end, *stop_words;
    size_t memory; /* reading fails rather than pass this many bytes */

    /* If set, hears the plan for each path before it is read, TRAIN first, and may refuse it. */
    bool (*approve)(void *context, const char *name, const ReadingPlan *plan, Error *error);
    void *context;
} InputOptions;

/* Reads TRAIN and then INPUT into a zeroed corpus, which the caller frees even after a failure.
 * Rows and columns each get at least one document. Within either, all have labels or none does. */
MUST_CHECK bool input_read(const InputOptions *options, const Reporter *reporter, Corpus *corpus,
                           Sides *sides, Error *error);

typedef bool FileVisitor(void *context, const char *path, Error *error);

/* Visits `path`, or if it is a folder, the files that input_read considers, in its order. */
MUST_CHECK bool input_visit_files(const char *path, FileVisitor *visit, void *context,
                                  Error *error);
bool is_folder(const char *path);

#endif
