/* Moses's factored text: a line is a document of word|lemma|tag tokens. */
#include "input/factors.h"
#include "input/format/markup.h"
#include "input/format/readers.h"

bool looks_like_moses(Source preview) {
    size_t tokens = 0, factored = 0;
    for (Slice line; source_next(&preview, &line);) {
        if (slice_has(slice_trim(line), '\t'))
            return false;
        for (Slice token; (token = slice_take_word(&line)).length; tokens++)
            factored += token.bytes[0] != '|' && slice_has(token, '|');
    }
    return factored * 4 > tokens * 3;
}

static bool read_token(Reading *reading, Slice token, size_t *expected, Buffer *room) {
    Slice columns[MAX_FACTORS];
    size_t count = slice_fields(token, '|', columns, MAX_FACTORS);
    if (!*expected && !factors_of_columns(reading, *expected = count))
        return false;
    if (count != *expected)
        return FAIL_HERE(&reading->source,
                         "'%.*s' has %zu factor%s, but the first token has %zu; give all the same "
                         "number, and write a bar in a word as &#124;",
                         SHOWN(token), count, count == 1 ? "" : "s", *expected);
    if (slice_has(token, '&')) {
        room->length = 0;
        if (!buffer_reserve(room, token.length))
            return FAIL_MEMORY(reading->error);
        for (size_t i = 0; i < count; i++)
            columns[i] = markup_unescape(columns[i], room);
    }
    replace_unknown_lemmas(columns, count);
    return reading_add_columns(reading, columns, 0);
}

bool read_moses(Reading *reading) {
    Buffer room = {0};
    size_t columns = 0;
    bool ok = true;
    for (Slice line; ok && reading_next_line(reading, &line);) {
        if (!slice_trim(line).length)
            continue;
        for (Slice token; ok && (token = slice_take_word(&line)).length;)
            ok = read_token(reading, token, &columns, &room);
        ok = ok && reading_end_document(reading, reading->source.line, NO_SYMBOL, NO_SYMBOL);
    }
    buffer_free(&room);
    return ok && !reading->source.failed;
}
