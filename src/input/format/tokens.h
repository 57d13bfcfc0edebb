/* The lines of a file with a token on each, which deciding needs too. */
#ifndef SEQGRAM_INPUT_FORMAT_TOKENS_H
#define SEQGRAM_INPUT_FORMAT_TOKENS_H

#include "input/format/markup.h"
#include "input/reading_plan.h"

typedef enum { LINE_BLANK, LINE_COMMENT, LINE_TAG, LINE_DOCSTART, LINE_TOKEN } LineKind;

/* `tag` is set for LINE_TAG. */
LineKind tokens_classify(Slice line, Dialect dialect, Tag *tag);

/* As slice_fields with room for MAX_FACTORS, but a column of spaces is a symbol, as some taggers
 * write. `fields` may be NULL. */
size_t tokens_split(Slice line, char delimiter, Slice *fields);

#endif
