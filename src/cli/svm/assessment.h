/* What predicting has to say of the whole input, once it has ended. */
#ifndef SEQGRAM_CLI_SVM_ASSESSMENT_H
#define SEQGRAM_CLI_SVM_ASSESSMENT_H

#include "learn/predictor.h"
#include "learn/tally.h"

#include <limits.h>

/* Documents of one kind, and which came first. */
typedef struct {
    size_t count;
    char place[PATH_MAX], label[64];
} Occurrences;

void occurrences_add(Occurrences *occurrences, const Corpus *corpus, size_t document,
                     const char *label);

typedef struct {
    const Model *model;
    bool trusts_labels; /* an option says where they are; for the caller to set */
    size_t count, labelled;
    Tally tally;
    size_t *confusions; /* NULL, or [true class, and then any other label][predicted] */
    Occurrences unseen;
    size_t steps; /* labels that are the number after the one before */
    size_t last_number;
} Assessment;

/* The caller frees a zeroed assessment even after a failure. */
MUST_CHECK bool assessment_start(Assessment *assessment, const Model *model, bool confusions,
                                 Error *error);
MUST_CHECK bool assessment_add(Assessment *assessment, const Prediction *prediction, Error *error);

/* Warnings, and the scores if there were labels. */
void assessment_print(Assessment *assessment, const Reporter *reporter);

MUST_CHECK bool assessment_write_confusions(const Assessment *assessment, Stream *stream,
                                            Error *error);
void assessment_free(Assessment *assessment);

#endif
