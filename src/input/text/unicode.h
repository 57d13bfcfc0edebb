/* NFC, case folding and word breaks. Each has a fast path that gives what libunistring would. */
#ifndef SEQGRAM_INPUT_TEXT_UNICODE_H
#define SEQGRAM_INPUT_TEXT_UNICODE_H

#include "base/slice.h"

#include <unictype.h>
#include <unistr.h>

/* A byte that is not UTF-8 reads as U+FFFD. `text` must not be empty. */
static inline size_t first_character(Slice text, ucs4_t *character) {
    *character = (unsigned char)text.bytes[0];
    if (*character < 0x80)
        return 1;
    int length = u8_mbtoucr(character, (const uint8_t *)text.bytes, text.length);
    return length < 0 ? 1 : (size_t)length;
}

static inline bool unicode_is_space(ucs4_t character) {
    return character < 0x80 ? is_space((char)character) : uc_is_property_white_space(character);
}

/* The length of the run without white space that starts `text`. Also gives whether that is ASCII,
 * and the length of the white space character after it. */
static inline size_t unicode_measure_run(Slice text, bool *ascii, size_t *space) {
    *ascii = true;
    for (size_t at = 0;; at += *space) {
        while (at < text.length && (signed char)text.bytes[at] > ' ')
            at++;
        if (at == text.length) {
            *space = 0;
            return at;
        }
        ucs4_t character;
        *space = first_character(slice_from(text, at), &character);
        if (unicode_is_space(character))
            return at;
        *ascii = *ascii && character < 0x80;
    }
}

/* Drops white space of any kind, such as the no-break spaces of pasted text, from both ends. */
Slice unicode_trim(Slice text);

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
