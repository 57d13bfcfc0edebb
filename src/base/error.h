/* Failures travel upward as values, and warnings through a callback; only cli/ prints them.
 * A message may hold users' text as it is, because cli/ escapes all that it prints. */
#ifndef SEQGRAM_BASE_ERROR_H
#define SEQGRAM_BASE_ERROR_H

#include "base/attributes.h"

#include <stdbool.h>
#include <stddef.h>

enum { MESSAGE_SIZE = 8192 };

/* The values are the program's exit statuses. */
typedef enum { STATUS_OK = 0, STATUS_FAILED = 1, STATUS_USAGE = 2 } Status;

/* What a user can do about a failure or a warning. Each program words it in terms of its own
 * options. */
typedef enum {
    REMEDY_NONE,
    REMEDY_USE_LESS_MEMORY,
    REMEDY_FEWER_THREADS,
    REMEDY_RAISE_BUDGET,
    REMEDY_RAISE_BUDGET_OR_ANY_ENGINE,
    REMEDY_RAISE_BUDGET_OR_LOWER_ORDER,
    REMEDY_RAISE_BUDGET_OR_FEWER_FEATURES,
    REMEDY_RAISE_BUDGET_OR_SHORTER_LIST,
    REMEDY_FEWER_FEATURES,
    REMEDY_ANY_ENGINE,
    REMEDY_ANY_ISA,
    REMEDY_NORMALIZE,
    REMEDY_NORMALIZED_MATRIX,

    /* Of input. */
    REMEDY_RAISE_BUDGET_OR_READ_LESS,
    REMEDY_TEXT_OR_UTF16,
    REMEDY_TRUE_ENCODING,
    REMEDY_ENCODING_IF_WRONG,
    REMEDY_NAME_BYTE_ORDER,
    REMEDY_NAME_FORMAT,
    REMEDY_FOLDER_FORMAT,
    REMEDY_TOKENS_OR_TABLE,
    REMEDY_TOKENS_OR_LINES,
    REMEDY_TABLE_OR_LINES,
    REMEDY_OR_AS_LINES,
    REMEDY_LINES_IF_PLAIN,
    REMEDY_LINES_IF_UNLABELLED,
    REMEDY_TABS_OR_NAME_FORMAT,
    REMEDY_SPLIT_OR_TOKENS,
    REMEDY_GIVE_SEPARATOR,
    REMEDY_SPLIT_OFF_LABELS,
    REMEDY_TAB_BEFORE_LABEL,
    REMEDY_CONVERT_SEQUENCES,
    REMEDY_DELIMITER_OR_LINES,
    REMEDY_CHECK_DELIMITER,
    REMEDY_NUMBER_DELIMITED_COLUMNS,
    REMEDY_NUMBER_COLUMNS,
    REMEDY_HEADER_OR_LINES,
    REMEDY_SETTLE_HEADER,
    REMEDY_SETTLE_TEXT,
    REMEDY_CHOOSE_TEXT,
    REMEDY_CHOOSE_LABEL,
    REMEDY_CHOOSE_ID,
    REMEDY_RENAME_COLUMN,
    REMEDY_PART_TEXT_FROM_LABEL,
    REMEDY_MEND_OR_LINES,
    REMEDY_MEND_OR_TOKENS,
    REMEDY_EQUAL_COLUMNS,
    REMEDY_REMOVE_OR_OTHER_FORMAT,
    REMEDY_FASTA_HEADER,
    REMEDY_CHOOSE_FACTORS,
    REMEDY_CHOOSE_VECTOR_FACTOR,
    REMEDY_ADD_FACTOR,
    REMEDY_MATCH_FACTORS,
    REMEDY_COVER_MORE_SYMBOLS,
    REMEDY_ROW_FOR_DOCUMENT,
    REMEDY_MARK_DOCUMENTS,
    REMEDY_END_SENTENCES,
    REMEDY_CHECK_SENTENCE_END,
    REMEDY_ONE_LABEL,
    REMEDY_LABEL_A_LINE,
    REMEDY_KEEP_BLANK_LINES,

    /* Of labels and outputs. */
    REMEDY_GIVE_LABELS,
    REMEDY_GIVE_LABELS_TO_TRAIN_OR_SCORE,
    REMEDY_GIVE_COLUMN_LABELS,
    REMEDY_LIST_CLASSES,
    REMEDY_RAISE_FILE_LIMIT,

    /* Of training and predicting. */
    REMEDY_LABEL_TRAINING_SET,
    REMEDY_REGRESSION,
    REMEDY_FEWER_FOLDS,
    REMEDY_LINEAR_LEARNER,
    REMEDY_NAME_COLUMNS,
    REMEDY_MATCH_MODEL,
} Remedy;

/* The message reads "FILE:LINE: cause", and without a remedy goes on "; what to do". */
typedef struct {
    Status status;
    Remedy remedy;
    char message[MESSAGE_SIZE];
} Error;

void error_set(Error *error, Status status, const char *format, ...) PRINTF_LIKE(3);

/* Each records a failure and is false, as in `return FAIL(error, "...")`. They are macros so that
 * static analysis sees the value. */
#define FAIL(error, ...) (error_set(error, STATUS_FAILED, __VA_ARGS__), false)
#define FAIL_USAGE(error, ...) (error_set(error, STATUS_USAGE, __VA_ARGS__), false)
#define FAIL_WITH(error, cure, ...)                                                                \
    (error_set(error, STATUS_FAILED, __VA_ARGS__), (error)->remedy = (cure), false)
#define FAIL_USAGE_WITH(error, cure, ...)                                                          \
    (error_set(error, STATUS_USAGE, __VA_ARGS__), (error)->remedy = (cure), false)
#define FAIL_MEMORY(error) FAIL_WITH(error, REMEDY_USE_LESS_MEMORY, "out of memory")

typedef enum {
    REPORT_WARNING, /* hidden by --quiet */
    REPORT_NOTE,    /* hidden by --quiet; nothing is amiss */
    REPORT_DETAIL,  /* shown by --verbose */
} ReportLevel;

/* Called from the main thread only. A zeroed Reporter says nothing. */
typedef struct {
    void (*say)(void *context, ReportLevel level, const char *message, Remedy remedy);
    void *context;
} Reporter;

void report(const Reporter *reporter, ReportLevel level, const char *format, ...) PRINTF_LIKE(3);
void report_with(const Reporter *reporter, ReportLevel level, Remedy remedy, const char *format,
                 ...) PRINTF_LIKE(4);

/* A byte count for a message, such as "1.5G", in powers of 1024. */
typedef struct {
    char text[32];
} SizeText;

SizeText size_text(double bytes);

#endif
