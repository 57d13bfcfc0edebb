/* Text for a message or a table, built up with no allocation. */
#ifndef SEQGRAM_CLI_OPTIONS_WORDING_H
#define SEQGRAM_CLI_OPTIONS_WORDING_H

#include "base/slice.h"
#include "cli/options/options.h"
#include "corpus/corpora.h"

/* What does not fit is cut off. */
typedef struct {
    char text[MESSAGE_SIZE];
} Wording;

void wording_add(Wording *wording, const char *before, Slice text);

/* As it would be typed in a shell. */
void wording_add_option(Wording *wording, OptionId id, const char *value);

typedef struct {
    char text[1024];
} Alternatives;

/* "a, b or c", each after `prefix`. */
Alternatives either(const char *const *words, size_t count, const char *prefix);

#endif
