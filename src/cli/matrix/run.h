/* One run of seqgram from start to end: check, read, compute, and publish. */
#ifndef SEQGRAM_CLI_MATRIX_RUN_H
#define SEQGRAM_CLI_MATRIX_RUN_H

#include "cli/arguments.h"
#include "cli/console.h"

MUST_CHECK bool run_matrix(Arguments *arguments, Console *console, Error *error);

#endif
