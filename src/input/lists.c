#include "input/lists.h"

#include "input/format/survey.h"
#include "input/review.h"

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

static bool has_letter(Slice text) {
    for (size_t i = 0; i < text.length; i++)
        if (is_letter(text.bytes[i]) || !is_ascii(text.bytes[i]))
            return true;
    return false;
}

/* Snowball's lists explain their words after a bar, which in a list of marks is one of them. */
static Slice without_comment(Slice line) {
    Slice words, comment;
    if (slice_starts(line, SLICE("# ")))
        return SLICE("");
    bool explained = slice_cut(line, '|', &words, &comment) && has_letter(comment) &&
                     slice_fields(words, ' ', NULL, 0) <= 1;
    return explained ? words : line;
}

static void warn_of_commas(const Reading *reading, const char *name) {
    const Vocabulary *words = &reading->stop_words;
    size_t count = 0;
    for (Symbol word = 0; word < words->count; word++) {
        const char *text = vocabulary_text(words, word);
        count += strpbrk(text, ",;") && has_letter(slice_of(text));
    }
    if (count && count * 2 >= words->count)
        report(reading->reporter, REPORT_WARNING,
               "%s: %zu of %zu stop words hold a comma or semicolon, which does not split them; "
               "write one a line",
               name, count, (size_t)words->count);
}

bool read_stop_words(Reading *reading, const char *path) {
    Source source;
    bool ok = reading_open_list(reading, &source, path);
    for (Slice line; ok && source_next(&source, &line);) {
        line = without_comment(slice_trim(line));
        for (Slice word; ok && (word = slice_take_word(&line)).length;)
            ok = add_stop_word(reading, &source, word);
    }
    ok = ok && !source.failed;
    if (ok)
        warn_of_commas(reading, source.name);
    close_list(reading, &source, ok);
    return ok;
}

/* The counts agree if the documents' file has a header too, as when both come from a data frame. */
static void warn_of_header(const Reading *reading, Span documents) {
    const Corpus *corpus = reading->corpus;
    Symbol first = corpus->documents[documents.begin].label;
    if (first == NO_SYMBOL ||
        !is_usual_label_name(slice_of(vocabulary_text(&corpus->labels, first))))
        return;
    for (size_t i = documents.begin + 1; i < documents.end; i++)
        if (corpus->documents[i].label == first)
            return;
    report(reading->reporter, REPORT_WARNING,
           "%s: the first of %zu labels, '%s', looks like a header; if so, remove it and the first "
           "document",
           reading->source.name, span_size(documents), vocabulary_text(&corpus->labels, first));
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
    if (ok)
        warn_of_header(reading, documents);
    close_list(reading, source, ok);
    return ok;
}
