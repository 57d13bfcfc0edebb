/* Signs that a file has columns which its format would take for text. */
#ifndef SEQGRAM_INPUT_FORMAT_DELIMITERS_H
#define SEQGRAM_INPUT_FORMAT_DELIMITERS_H

#include "input/source/source.h"

/* The comma, semicolon or bar within most lines, if these have no spaces, or NUL. Unless they are
 * `known` to be tokens, they must also come in sentences. */
char delimiter_in_tokens(Source preview, bool known);

/* The comma, semicolon or bar that sets off a short cell at one end of nearly all lines, or NUL. A
 * few lines are enough only for the `expected` one. */
char delimiter_in_lines(Source preview, char expected);

#endif
