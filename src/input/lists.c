#include "input/lists.h"

#include "input/guards.h"

static void close_list(const Reading *reading, Source *source, bool ok) {
    if (ok)
        guard_strays(reading, source->name, source->first_stray_line, source->decoder.strays);
    source_close(source);
}

static bool add_stop_word(Reading *reading, Source *source, Slice word) {
    Symbol symbol;
    if (!reading_normalize(reading, &word))
        return false;
    if (!vocabulary_add(&reading->stop_words, word.bytes, word.length, &symbol))
        return FAIL_MEMORY(reading->error);
    if (symbol + 1 < reading->stop_words.count)
        return true;
    return reading_check_memory(reading, source, 0);
}

bool read_stop_words(Reading *reading, const char *path) {
    Source source;
    bool ok = reading_open_list(reading, &source, path);
    for (Slice line; ok && source_next(&source, &line);) {
        line = slice_trim(line);
        if (slice_starts(line, SLICE("# ")))
            continue;
        for (Slice word; ok && (word = slice_take_word(&line)).length;)
            ok = add_stop_word(reading, &source, word);
    }
    ok = ok && !source.failed;
    close_list(reading, &source, ok);
    return ok;
}

bool read_labels(Reading *reading, const char *path, Span documents, const char *side) {
    Source *source = &reading->source;
    size_t count = 0, wanted = span_size(documents);
    bool ok = reading_open_list(reading, source, path);
    for (Slice line; ok && source_next(source, &line);) {
        if (!slice_trim(line).length || count++ >= wanted)
            continue;
        source_mark_progress(source);
        ok = reading_label(reading, line,
                           &reading->corpus->documents[documents.begin + count - 1].label);
    }
    ok = ok && !source->failed &&
         (count == wanted ||
          FAIL(reading->error,
               "%s: %zu label%s for the %zu document%s of %s; give one a line, with no header (-v "
               "says how the documents were read)",
               source->name, count, count == 1 ? "" : "s", wanted, wanted == 1 ? "" : "s", side));
    close_list(reading, source, ok);
    return ok;
}
