/* What the commands that apply a model share: the model, the request that it makes, the outputs,
 * and the passing of INPUT through a predictor. */
#ifndef SEQGRAM_CLI_SVM_APPLYING_H
#define SEQGRAM_CLI_SVM_APPLYING_H

#include "cli/process/console.h"
#include "cli/process/outputs.h"
#include "cli/svm/assessment.h"

/* Start with a zeroed one, and release it even after a failure. */
typedef struct {
    const char *path; /* of the model */
    Request request;
    Reporter reporter;
    Outputs outputs;
    Model model;
    Feed feed;
    Predictor *predictor;
    PredictionTaker *take;
    void *context;
    Occurrences blind;
    size_t row;   /* of the document that is being taken, from 1 */
    Buffer lines; /* for the main output, which gets them at the latest after each batch */
} Applying;

/* The first operand is the model, and the others remain as INPUT. */
MUST_CHECK bool applying_load(Applying *run, Arguments *arguments, Console *console, Error *error);
MUST_CHECK bool applying_open(Applying *run, Error *error);

/* Has `take` hear the prediction for each document of INPUT. */
MUST_CHECK bool applying_feed(Applying *run, PredictionTaker *take, void *context, Error *error);

/* Writes what is left of the lines, publishes the outputs, and warns of documents that the model
 * could not see. */
MUST_CHECK bool applying_finish(Applying *run, Error *error);
void applying_release(Applying *run);

#endif
