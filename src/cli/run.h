/* One run from start to end: check, read, compute, and publish. */
#ifndef SEQGRAM_CLI_RUN_H
#define SEQGRAM_CLI_RUN_H

#include "cli/console.h"
#include "cli/settings.h"

MUST_CHECK bool run_request(const Request *request, const Settings *settings, Console *console,
                            Error *error);

#endif
