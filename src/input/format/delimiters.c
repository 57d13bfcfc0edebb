#include "input/format/delimiters.h"

#include "input/format/survey.h"
#include "input/format/tokens.h"

enum { ENOUGH_LINES = 4 };

static const char delimiters[] = ",;|";

/* A spreadsheet saves a blank row as its delimiters alone. */
static bool is_blank_row(Slice line, char delimiter) {
    while (line.length && line.bytes[0] == delimiter)
        line = slice_from(line, 1);
    return !line.length;
}

static bool splits_tokens(Source preview, char delimiter, bool known) {
    size_t lines = 0, split = 0, breaks = 0;
    bool after_blank = false;
    for (Slice line; source_next(&preview, &line);) {
        Tag tag;
        line = slice_trim(line);
        if (is_blank_row(line, delimiter) ||
            tokens_classify(line, (TokenColumns){' ', 0}, &tag) != LINE_TOKEN) {
            after_blank = true;
            continue;
        }
        breaks += after_blank && lines;
        after_blank = false;
        lines++;
        split += slice_has(line, delimiter) && slice_fields(line, ' ', NULL, 0) == 1;
    }
    return (known || (breaks && breaks + 1 < lines)) && split * 4 > lines * 3;
}

char delimiter_in_tokens(Source preview, bool known) {
    const char *delimiter = delimiters;
    while (*delimiter && !splits_tokens(preview, *delimiter, known))
        delimiter++;
    return *delimiter;
}

/* In prose a space follows the comma. */
static bool starts_with_cell(Slice line, char delimiter) {
    Slice cell, rest;
    return slice_cut(line, delimiter, &cell, &rest) && !is_prose(cell) && rest.length &&
           !is_space(rest.bytes[0]);
}

static bool ends_with_cell(Slice line, char delimiter) {
    const char *last = memrchr(line.bytes, delimiter, line.length);
    Slice cell = last ? slice_from(line, (size_t)(last - line.bytes) + 1) : SLICE("");
    return cell.length && !is_prose(cell);
}

static bool splits_lines(Source preview, char delimiter, size_t enough) {
    size_t lines = 0, starts = 0, ends = 0;
    for (Slice line; source_next(&preview, &line);) {
        line = slice_trim(line);
        if (is_blank_row(line, delimiter))
            continue;
        lines++;
        starts += starts_with_cell(line, delimiter);
        ends += ends_with_cell(line, delimiter);
    }
    return lines >= enough && (starts * 10 >= lines * 9 || ends * 10 >= lines * 9);
}

char delimiter_in_lines(Source preview, char expected) {
    const char *delimiter = delimiters;
    while (*delimiter &&
           !splits_lines(preview, *delimiter, *delimiter == expected ? 1 : ENOUGH_LINES))
        delimiter++;
    return *delimiter;
}
