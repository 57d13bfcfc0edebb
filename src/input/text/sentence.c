#include "input/text/sentence.h"

#include "input/text/unicode.h"

#include <unictype.h>

enum { ELLIPSIS = 0x2026, RIGHT_SINGLE_QUOTE = 0x2019 };

static bool is_wide_stop(ucs4_t c) {
    return c == 0x3002 || c == 0xff01 || c == 0xff1f;
}

static bool is_closer(ucs4_t c) {
    if (c < 0x80)
        return c == '"' || c == '\'' || c == ')' || c == ']' || c == '}';
    return uc_is_general_category_withtable(c, UC_CATEGORY_MASK_Pe | UC_CATEGORY_MASK_Pf);
}

/* German closes a quotation with the marks that open one in English and French. */
static bool may_close(ucs4_t c) {
    return is_closer(c) || (c >= 0x80 && uc_is_general_category_withtable(c, UC_CATEGORY_MASK_Pi));
}

static bool continues_word(ucs4_t c) {
    return uc_is_general_category_withtable(c, UC_CATEGORY_MASK_L | UC_CATEGORY_MASK_N);
}

/* A capital alone, as in "J.", or the last of several dotted letters, as in "U.S." and "e.g.". */
static bool ends_in_initial(Slice text) {
    ucs4_t letter = take_last_character(&text), before = take_last_character(&text);
    if (!uc_is_alpha(letter) || continues_word(before))
        return false;
    bool joined = continues_word(take_last_character(&text));
    if (joined && (before == '\'' || before == RIGHT_SINGLE_QUOTE))
        return false;
    return uc_is_upper(letter) || (joined && before == '.');
}

bool run_ends_sentence(Slice run) {
    if (run.length && is_letter(run.bytes[run.length - 1]))
        return false;
    ucs4_t last = take_last_character(&run);
    while (may_close(last))
        last = take_last_character(&run);
    return last == '!' || last == '?' || last == ELLIPSIS || (last == '.' && !ends_in_initial(run));
}

size_t run_wide_sentence_length(Slice run) {
    bool stopped = false;
    for (size_t at = 0, length; at < run.length; at += length) {
        ucs4_t character;
        length = first_character(slice_from(run, at), &character);
        if (is_wide_stop(character))
            stopped = true;
        else if (stopped && !is_closer(character))
            return at;
    }
    return stopped ? run.length : 0;
}
