/* NFC, case folding and word breaks. Each has a fast path that gives what libunistring would. */
#ifndef SEQGRAM_INPUT_TEXT_UNICODE_H
#define SEQGRAM_INPUT_TEXT_UNICODE_H

#include "input/slice.h"

#include <unistr.h>

/* A byte that is not UTF-8 reads as U+FFFD. `text` must not be empty. */
static inline size_t first_character(Slice text, ucs4_t *character) {
    *character = (unsigned char)text.bytes[0];
    if (*character < 0x80)
        return 1;
    int length = u8_mbtoucr(character, (const uint8_t *)text.bytes, text.length);
    return length < 0 ? 1 : (size_t)length;
}

/* Takes the last character off `text`; 0 if there is none. */
ucs4_t take_last_character(Slice *text);

/* Each of these may point `text` into `room`, which must not be where it points already. False
 * means that memory ran out. Bytes that are not UTF-8 are kept. */
MUST_CHECK bool unicode_compose(Slice *text, Buffer *room);
MUST_CHECK bool unicode_fold(Slice *text, Buffer *room);

/* Folds but does not normalise. */
MUST_CHECK bool unicode_fold_only(Slice *text, Buffer *room);

/* Sets breaks[i] if a UAX #29 word starts at byte i > 0 of `text`, which has no white space. */
void unicode_word_breaks(Slice text, char *breaks);

bool unicode_has_letter_or_digit(Slice text);
bool unicode_has_punctuation_or_symbol(Slice text);

#endif
