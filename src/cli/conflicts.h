/* Options that are each valid, but that cannot all be honoured. None is ever ignored. */
#ifndef SEQGRAM_CLI_CONFLICTS_H
#define SEQGRAM_CLI_CONFLICTS_H

#include "cli/request.h"

MUST_CHECK bool check_conflicts(const Request *request, Error *error);

#endif
