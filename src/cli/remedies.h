/* The library's remedies in terms of the options. */
#ifndef SEQGRAM_CLI_REMEDIES_H
#define SEQGRAM_CLI_REMEDIES_H

#include "base/error.h"

/* Empty for REMEDY_NONE. */
const char *remedy_text(Remedy remedy);

#endif
