/* The kinds of line in a file with a token on each line, which detection needs too. */
#ifndef SEQGRAM_INPUT_FORMAT_TOKENS_H
#define SEQGRAM_INPUT_FORMAT_TOKENS_H

#include "input/format/markup.h"

typedef enum { LINE_BLANK, LINE_COMMENT, LINE_TAG, LINE_DOCSTART, LINE_TOKEN } LineKind;

typedef struct {
    char separator; /* as slice_fields takes it */
    size_t count;   /* 0 if not yet known */
} TokenColumns;

/* `tag` is set for LINE_TAG. */
LineKind tokens_classify(Slice line, TokenColumns columns, Tag *tag);

#endif
