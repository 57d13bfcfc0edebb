/* Plain text into the tokens and sentences of the open document. */
#ifndef SEQGRAM_INPUT_TEXT_SPLIT_H
#define SEQGRAM_INPUT_TEXT_SPLIT_H

#include "input/reading.h"

/* A document's text may come in parts, if there is white space wherever two meet. */
MUST_CHECK bool split_text(Reading *reading, Slice text);

#endif
