/* The training documents, read again whenever a candidate needs them in other tokens. */
#ifndef SEQGRAM_CLI_SVM_TRAINING_SET_H
#define SEQGRAM_CLI_SVM_TRAINING_SET_H

#include "cli/svm/candidates.h"

/* Set the first two members, and zero the rest. */
typedef struct {
    const Reporter *reporter;
    bool once; /* no other candidate will follow, so a pipe need not be kept */
    Documents documents;
    Tokenising tokenising;
    const Candidate *reader; /* for which they were read */
    Spool spool;
    Vocabulary said;
    size_t readings, count;
    uint32_t label_crc;
} TrainingSet;

/* The documents and their labels are the same for every candidate, or this fails. */
MUST_CHECK bool training_set_read(TrainingSet *set, const Candidate *candidate, Error *error);

/* The same, and with the vectors of the words that the documents lack, which a model needs. */
MUST_CHECK bool training_set_complete(TrainingSet *set, const Candidate *candidate, Error *error);
void training_set_free(TrainingSet *set);

#endif
