#include "input/text/split.h"

#include "input/text/sentence.h"
#include "input/text/unicode.h"

static bool all_letters(Slice run) {
    bool all = true;
    for (size_t i = 0; i < run.length; i++)
        all &= is_lower((char)(run.bytes[i] | ('a' - 'A')));
    return all;
}

static bool add_words(Splitter *splitter, Slice run) {
    if (all_letters(run))
        return builder_add_word(splitter->builder, run);

    Buffer *breaks = &splitter->breaks;
    if (!buffer_reserve(breaks, run.length))
        return FAIL_MEMORY(splitter->builder->error);
    unicode_word_breaks(run, breaks->bytes);
    for (size_t begin = 0, end = 1; end <= run.length; end++) {
        if (end < run.length && !breaks->bytes[end])
            continue;
        Slice word = slice_part(run, begin, end);
        bool wanted =
            unicode_has_letter_or_digit(word) || (splitter->builder->options->keep_punctuation &&
                                                  unicode_has_punctuation_or_symbol(word));
        if (wanted && !builder_add_word(splitter->builder, word))
            return false;
        begin = end;
    }
    return true;
}

/* The white space before a run, which counts only between two of them. */
static bool add_gap(Splitter *splitter) {
    Slice gap = splitter->split == SPLIT_BYTES ? slice_of_buffer(&splitter->gap) : SLICE(" ");
    bool wanted = splitter->after_space && splitter->within_text;
    splitter->gap.length = 0;
    splitter->after_space = false;
    splitter->within_text = true;
    return !wanted ||
           builder_add_characters(splitter->builder, gap, splitter->split == SPLIT_BYTES);
}

static bool add_piece(Splitter *splitter, Slice piece) {
    if (splitter->split == SPLIT_WORDS)
        return add_words(splitter, piece);
    if (splitter->split == SPLIT_SPACES)
        return builder_add_word(splitter->builder, piece);
    if (splitter->builder->options->lowercase &&
        !(splitter->split == SPLIT_BYTES ? unicode_fold_only
                                         : unicode_fold)(&piece, &splitter->builder->folded))
        return FAIL_MEMORY(splitter->builder->error);
    return add_gap(splitter) &&
           builder_add_characters(splitter->builder, piece, splitter->split == SPLIT_BYTES);
}

static bool add_run(Splitter *splitter, Slice run, bool ascii) {
    splitter->line_ends = 0;
    if (!ascii && splitter->split != SPLIT_BYTES &&
        !unicode_compose(&run, &splitter->builder->composed))
        return FAIL_MEMORY(splitter->builder->error);
    for (size_t length; !ascii && (length = run_wide_sentence_length(run));) {
        if (splitter->split == SPLIT_SPACES)
            length = run.length;
        if (!add_piece(splitter, slice_part(run, 0, length)) ||
            !builder_end_sentence(splitter->builder))
            return false;
        run = slice_from(run, length);
    }
    return !run.length || (add_piece(splitter, run) &&
                           (!run_ends_sentence(run) || builder_end_sentence(splitter->builder)));
}

static bool add_space(Splitter *splitter, Slice space) {
    splitter->after_space = true;
    if (splitter->split == SPLIT_BYTES && !buffer_append(&splitter->gap, space.bytes, space.length))
        return FAIL_MEMORY(splitter->builder->error);
    return space.bytes[0] != '\n' || ++splitter->line_ends < 2 ||
           builder_end_sentence(splitter->builder);
}

bool split_text(Splitter *splitter, Slice text) {
    while (text.length) {
        bool ascii;
        size_t space, length = unicode_measure_run(text, &ascii, &space);
        if ((length && !add_run(splitter, slice_part(text, 0, length), ascii)) ||
            (space && !add_space(splitter, slice_part(text, length, length + space))))
            return false;
        text = slice_from(text, length + space);
    }
    return true;
}

bool split_field(Splitter *splitter, Slice text) {
    return builder_end_sentence(splitter->builder) && split_text(splitter, SLICE(" ")) &&
           split_text(splitter, text);
}

bool split_end_document(Splitter *splitter, size_t line, Symbol label, Symbol id) {
    splitter->within_text = splitter->after_space = false;
    splitter->gap.length = 0;
    return builder_end_document(splitter->builder, line, label, id);
}

void splitter_free(Splitter *splitter) {
    buffer_free(&splitter->gap);
    buffer_free(&splitter->breaks);
}
