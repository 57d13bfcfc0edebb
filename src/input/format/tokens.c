/* A token a line, as TreeTagger, the Corpus Workbench and the CoNLL shared tasks write it. */
#include "input/format/tokens.h"

#include "input/factors.h"
#include "input/format/delimiters.h"
#include "input/format/outline.h"
#include "input/format/readers.h"
#include "input/text/unicode.h"

/* '#' is a word too, so the line is a comment only if it cannot be a token or reads as one. */
static bool is_comment(Slice line, TokenColumns columns) {
    Slice key, value, first, rest;
    if (slice_cut(line, '\t', &first, &rest))
        return slice_has(slice_trim(first), ' ');
    return markup_comment(line, &key, &value) ||
           slice_fields(line, columns.separator, NULL, 0) != columns.count;
}

/* Columns may happen to start with '<' and end with '>', but a tag with spaces has attributes. */
static bool is_tag(Slice line, TokenColumns columns, Tag *tag) {
    if (!markup_tag(line, tag))
        return false;
    if (slice_has(tag->attributes, '=') || !tag->name.length)
        return true;
    size_t count = slice_fields(line, columns.separator, NULL, 0);
    return !slice_has(line, '\t') && (tag->closes || count == 1 || count != columns.count);
}

LineKind tokens_classify(Slice line, TokenColumns columns, Tag *tag) {
    line = slice_trim(line);
    if (!line.length)
        return LINE_BLANK;
    switch (line.bytes[0]) {
    case '#':
        return is_comment(line, columns) ? LINE_COMMENT : LINE_TOKEN;
    case '<':
        return is_tag(line, columns, tag) ? LINE_TAG : LINE_TOKEN;
    case '-':
        return slice_equal(slice_take_word(&line), SLICE("-DOCSTART-")) ? LINE_DOCSTART
                                                                        : LINE_TOKEN;
    default:
        return LINE_TOKEN;
    }
}

static size_t count_columns(Slice line, char separator) {
    return slice_fields(slice_trim_end(line), separator, NULL, 0);
}

/* The columns of the first sure token tell whether a '#' before it is one as well. */
static TokenColumns first_columns(Source preview) {
    TokenColumns unknown = {' ', 0};
    Slice first = SLICE("");
    char separator = ' ';
    Tag tag;
    for (Slice line; separator == ' ' && source_next(&preview, &line);) {
        if (tokens_classify(line, unknown, &tag) != LINE_TOKEN)
            continue;
        first = first.length ? first : line;
        separator = slice_has(slice_trim(line), '\t') ? '\t' : ' ';
    }
    return (TokenColumns){separator, count_columns(first, separator)};
}

typedef struct {
    Outline outline;
    TokenColumns columns;
    size_t first_line; /* of a token */
    Slice sentence_end;
} Tokens;

static bool check_sentence_end(Tokens *tokens, const Slice *fields, bool *ends) {
    Reading *reading = tokens->outline.reading;
    *ends = false;
    for (size_t i = 0; tokens->sentence_end.length && i < tokens->columns.count; i++) {
        Slice field = fields[i];
        if (!unicode_compose(&field, &reading->composed))
            return FAIL_MEMORY(reading->error);
        *ends = *ends || slice_equal(field, tokens->sentence_end);
    }
    return true;
}

/* Two different names, since a word and its lemma may both be "form". */
static bool is_header(const Slice *fields, size_t count) {
    static const char *const names[] = {"word", "token", "form", "lemma", "pos", "postag",
                                        "upos", "xpos",  "tag",  "chunk", "ner", NULL};
    const Slice *name = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!slice_among(fields[i], names))
            continue;
        if (name && !slice_equal_any_case(*name, fields[i]))
            return true;
        name = &fields[i];
    }
    return false;
}

static bool read_token(Tokens *tokens, Slice line) {
    Reading *reading = tokens->outline.reading;
    if (!tokens->first_line) {
        tokens->first_line = reading->source.line;
        if (slice_has(slice_trim(line), '\t')) /* the preview may have held only comments */
            tokens->columns.separator = '\t';
        tokens->columns.count = count_columns(line, tokens->columns.separator);
        if (!factors_of_columns(reading, tokens->columns.count))
            return false;
    }
    Slice fields[MAX_FACTORS];
    size_t count =
        slice_fields(slice_trim_end(line), tokens->columns.separator, fields, MAX_FACTORS);
    if (count != tokens->columns.count)
        return FAIL_HERE(&reading->source,
                         "%zu column%s, but line %zu has %zu; give every token the same columns, "
                         "or give another --input-format than tokens",
                         count, count == 1 ? "" : "s", tokens->first_line, tokens->columns.count);
    if (tokens->first_line == reading->source.line && is_header(fields, count)) {
        report(reading->reporter, REPORT_DETAIL, "%s:%zu: skipped as a header",
               reading->source.name, tokens->first_line);
        return true;
    }
    bool ends;
    if (!check_sentence_end(tokens, fields, &ends))
        return false;
    reading->sentence_end_tokens += ends;
    replace_unknown_lemmas(fields, count);
    return outline_token(&tokens->outline) && reading_add_columns(reading, fields, 0) &&
           (!ends || outline_end_sentence(&tokens->outline));
}

static bool read_line(Tokens *tokens, Slice line) {
    Tag tag;
    switch (tokens_classify(line, tokens->columns, &tag)) {
    case LINE_BLANK:
        return outline_blank(&tokens->outline);
    case LINE_COMMENT:
        return outline_comment(&tokens->outline, slice_trim(line));
    case LINE_TAG:
        return outline_tag(&tokens->outline, &tag);
    case LINE_DOCSTART:
        return outline_start_document(&tokens->outline, MARK_DOCSTART);
    default:
        return read_token(tokens, line);
    }
}

bool read_tokens(Reading *reading) {
    Source preview;
    if (!source_preview(&reading->source, &preview))
        return false;
    char delimiter = delimiter_in_tokens(preview, true);
    if (delimiter)
        report(reading->reporter, REPORT_WARNING,
               "%s: most tokens hold '%c', which splits no columns; if it should, save the file "
               "with tabs",
               reading->source.name, delimiter);
    const char *end = reading->options->sentence_end;
    Tokens tokens = {outline_start(reading), first_columns(preview), 0, slice_of(end ? end : "")};
    Buffer room = {0};
    bool ok = unicode_compose(&tokens.sentence_end, &room) || FAIL_MEMORY(reading->error);
    for (Slice line; ok && reading_next_line(reading, &line);)
        ok = read_line(&tokens, line);
    buffer_free(&room);
    return ok && outline_finish(&tokens.outline);
}
