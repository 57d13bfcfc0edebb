/* A line of JSON, which deciding needs too. */
#ifndef SEQGRAM_INPUT_FORMAT_JSONL_H
#define SEQGRAM_INPUT_FORMAT_JSONL_H

#include "input/source/source.h"

#include <jansson.h>

/* NULL after a failure, which goes to the source's error. Release the object with json_decref. */
MUST_CHECK json_t *jsonl_parse(Source *source, Slice line, size_t memory);

#endif
