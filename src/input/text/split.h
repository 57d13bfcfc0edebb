/* Plain text into the tokens and sentences of the open document. */
#ifndef SEQGRAM_INPUT_TEXT_SPLIT_H
#define SEQGRAM_INPUT_TEXT_SPLIT_H

#include "input/builder.h"

/* Set the first two members, and zero the rest. */
typedef struct {
    CorpusBuilder *builder;
    Split split;
    bool within_text, after_space;
    size_t line_ends; /* since the last run of text */
    Buffer gap;       /* the white space since then, if bytes are tokens */
    Buffer breaks;
} Splitter;

/* A document's text may come in parts, if there is white space wherever two meet. */
MUST_CHECK bool split_text(Splitter *splitter, Slice text);

/* A part that starts a new sentence, as a table's next column does. */
MUST_CHECK bool split_field(Splitter *splitter, Slice text);
MUST_CHECK bool split_end_document(Splitter *splitter, size_t line, Symbol label, Symbol id);
void splitter_free(Splitter *splitter);

#endif
