/* seqgram-svm predict. */
#ifndef SEQGRAM_CLI_SVM_PREDICT_H
#define SEQGRAM_CLI_SVM_PREDICT_H

#include "cli/program.h"

Command run_prediction;

#endif
