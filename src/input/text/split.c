#include "input/text/split.h"

#include "input/text/sentence.h"
#include "input/text/unicode.h"

static bool all_letters(Slice run) {
    bool all = true;
    for (size_t i = 0; i < run.length; i++)
        all &= is_lower((char)(run.bytes[i] | ('a' - 'A')));
    return all;
}

static bool add_words(Reading *reading, Slice run) {
    if (all_letters(run))
        return reading_add_word(reading, run);

    Buffer *breaks = &reading->breaks;
    if (!buffer_reserve(breaks, run.length))
        return FAIL_MEMORY(reading->error);
    unicode_word_breaks(run, breaks->bytes);
    for (size_t begin = 0, end = 1; end <= run.length; end++) {
        if (end < run.length && !breaks->bytes[end])
            continue;
        Slice word = slice_part(run, begin, end);
        bool wanted =
            unicode_has_letter_or_digit(word) ||
            (reading->options->keep_punctuation && unicode_has_punctuation_or_symbol(word));
        if (wanted && !reading_add_word(reading, word))
            return false;
        begin = end;
    }
    return true;
}

/* The white space before a run, which counts only between two of them. */
static bool add_gap(Reading *reading) {
    Slice gap = reading->split == SPLIT_BYTES ? slice_of_buffer(&reading->gap) : SLICE(" ");
    bool wanted = reading->after_space && reading->within_text;
    reading->gap.length = 0;
    reading->after_space = false;
    reading->within_text = true;
    return !wanted || reading_add_characters(reading, gap);
}

static bool add_piece(Reading *reading, Slice piece) {
    if (reading->split == SPLIT_WORDS)
        return add_words(reading, piece);
    if (reading->split == SPLIT_SPACES)
        return reading_add_word(reading, piece);
    if (reading->options->lowercase &&
        !(reading->split == SPLIT_BYTES ? unicode_fold_only : unicode_fold)(&piece,
                                                                            &reading->folded))
        return FAIL_MEMORY(reading->error);
    return add_gap(reading) && reading_add_characters(reading, piece);
}

static bool add_run(Reading *reading, Slice run, bool ascii) {
    reading->line_ends = 0;
    if (!ascii && reading->split != SPLIT_BYTES && !unicode_compose(&run, &reading->composed))
        return FAIL_MEMORY(reading->error);
    for (size_t length; !ascii && (length = run_wide_sentence_length(run));) {
        if (reading->split == SPLIT_SPACES)
            length = run.length;
        if (!add_piece(reading, slice_part(run, 0, length)) || !reading_end_sentence(reading))
            return false;
        run = slice_from(run, length);
    }
    return !run.length ||
           (add_piece(reading, run) && (!run_ends_sentence(run) || reading_end_sentence(reading)));
}

static bool add_space(Reading *reading, Slice space) {
    reading->after_space = true;
    if (reading->split == SPLIT_BYTES && !buffer_append(&reading->gap, space.bytes, space.length))
        return FAIL_MEMORY(reading->error);
    return space.bytes[0] != '\n' || ++reading->line_ends < 2 || reading_end_sentence(reading);
}

bool split_text(Reading *reading, Slice text) {
    while (text.length) {
        bool ascii;
        size_t space, length = unicode_measure_run(text, &ascii, &space);
        if ((length && !add_run(reading, slice_part(text, 0, length), ascii)) ||
            (space && !add_space(reading, slice_part(text, length, length + space))))
            return false;
        text = slice_from(text, length + space);
    }
    return true;
}
