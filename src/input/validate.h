/* What can be known to be wrong with the options before any file is read. */
#ifndef SEQGRAM_INPUT_VALIDATE_H
#define SEQGRAM_INPUT_VALIDATE_H

#include "input/input.h"

MUST_CHECK bool validate_input_options(const InputOptions *options, Error *error);

#endif
