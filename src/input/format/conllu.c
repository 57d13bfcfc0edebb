/* CoNLL-U, the format of Universal Dependencies. */
#include "input/factors.h"
#include "input/format/outline.h"
#include "input/format/readers.h"

/* A range such as 3-4 spans words that follow, and 5.1 is an empty node. */
static bool is_range_or_empty_node(Slice id) {
    Slice first, second;
    size_t number;
    return (slice_cut(id, '-', &first, &second) || slice_cut(id, '.', &first, &second)) &&
           slice_to_count(first, &number) && slice_to_count(second, &number);
}

bool looks_like_conllu(Source preview) {
    for (Slice line; source_next(&preview, &line);) {
        line = slice_trim(line);
        if (!line.length || line.bytes[0] == '#')
            continue;
        Slice fields[CONLLU_COLUMNS];
        return slice_fields(line, '\t', fields, CONLLU_COLUMNS) == CONLLU_COLUMNS &&
               (slice_equal(fields[0], SLICE("1")) || is_range_or_empty_node(fields[0]));
    }
    return false;
}

static bool read_word(Outline *outline, Slice line) {
    Reading *reading = outline->reading;
    Slice fields[CONLLU_COLUMNS];
    size_t count = slice_fields(line, '\t', fields, CONLLU_COLUMNS), number;
    if (count != CONLLU_COLUMNS)
        return FAIL_HERE(&reading->source,
                         "%zu column%s, but CoNLL-U has 10, split by tabs; mend the line, or give "
                         "-i tokens",
                         count, count == 1 ? "" : "s");
    if (is_range_or_empty_node(fields[0]))
        return true;
    if (!slice_to_count(fields[0], &number))
        return FAIL_HERE(&reading->source,
                         "'%.*s' is not a word's number; mend the line, or give -i tokens",
                         SHOWN(fields[0]));
    if (number == 1 && !outline_end_sentence(outline)) /* even if the blank line was lost */
        return false;
    if (slice_equal(fields[CONLLU_LEMMA], SLICE("_"))) {
        reading->missing_lemmas += !slice_equal(fields[CONLLU_FORM], SLICE("_"));
        fields[CONLLU_LEMMA] = fields[CONLLU_FORM];
    }
    return outline_token(outline) && reading_add_columns(reading, fields, CONLLU_FORM);
}

bool read_conllu(Reading *reading) {
    Outline outline = outline_start(reading);
    bool ok = factors_of_conllu(reading);
    for (Slice line; ok && reading_next_line(reading, &line);) {
        line = slice_trim(line);
        ok = !line.length           ? outline_blank(&outline)
             : line.bytes[0] == '#' ? outline_comment(&outline, line)
                                    : read_word(&outline, line);
    }
    return ok && outline_finish(&outline);
}
