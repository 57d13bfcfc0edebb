/* Which columns of a table hold the text, the label and the id. */
#ifndef SEQGRAM_INPUT_FORMAT_LAYOUT_H
#define SEQGRAM_INPUT_FORMAT_LAYOUT_H

#include "input/format/survey.h"

#define NO_COLUMN SIZE_MAX

enum { MAX_TEXT_COLUMNS = 64 };

/* Columns count from 0. */
typedef struct {
    bool header;
    size_t columns;
    size_t texts[MAX_TEXT_COLUMNS], text_count;
    size_t label, id;
} Layout;

/* `first` is the first row after any titles. */
MUST_CHECK bool layout_choose(Reading *reading, const Survey *survey, const Row *first,
                              Layout *layout);

#endif
