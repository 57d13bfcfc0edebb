/* FASTA: a header line that starts with '>', then the lines of its sequence. */
#include "base/memory.h"
#include "input/factors.h"
#include "input/format/readers.h"

enum { BLOCK = 10 }; /* sequences are often printed in blocks of this many letters */

typedef struct {
    size_t line; /* 0 before the first header */
    Symbol label, id;
} Record;

static bool is_residue(char c) {
    return is_letter(c) || c == '*' || c == '-' || c == '.';
}

static bool is_skipped(Slice line) {
    return !line.length || line.bytes[0] == ';';
}

/* A number set apart from the letters gives their position. */
static bool is_position(Slice word, Slice line) {
    size_t position;
    return word.length < line.length && slice_to_count(word, &position);
}

static bool is_sequence(Slice line) {
    size_t previous = BLOCK;
    for (Slice rest = line, word; (word = slice_take_word(&rest)).length;) {
        if (is_position(word, line))
            continue;
        if (previous % BLOCK)
            return false;
        for (size_t i = 0; i < word.length; i++)
            if (!is_residue(word.bytes[i]))
                return false;
        previous = word.length;
    }
    return !slice_has(line, '\t');
}

bool looks_like_fasta(Source preview) {
    size_t headers = 0, sequences = 0, others = 0;
    for (Slice line; source_next(&preview, &line);) {
        line = slice_trim(line);
        if (is_skipped(line))
            continue;
        if (line.bytes[0] == '>')
            headers++;
        else if (!headers)
            return false;
        else if (is_sequence(line))
            sequences++;
        else
            others++;
    }
    return sequences > others;
}

static bool separates_fields(char c) {
    return is_space(c) || c == '|' || c == ';' || c == '[' || c == ']';
}

/* The X of a field key=X. */
static Slice find_value(Slice header, Slice key) {
    for (size_t begin = 0, end = 0; end <= header.length; end++) {
        if (end < header.length && !separates_fields(header.bytes[end]))
            continue;
        Slice name, value;
        if (slice_cut(slice_part(header, begin, end), '=', &name, &value) &&
            slice_equal_any_case(name, key))
            return value;
        begin = end + 1;
    }
    return SLICE("");
}

static bool start_record(Reading *reading, Slice header, Record *record) {
    *record = (Record){reading->source.line, NO_SYMBOL, NO_SYMBOL};
    if (slice_is_number(header) && !reading->options->label_from)
        return reading_label(reading, header, &record->label);
    return reading_label(reading, find_value(header, reading_label_key(reading)), &record->label) &&
           reading_id(reading, slice_take_word(&header), &record->id);
}

static bool end_record(Reading *reading, Record record) {
    return !record.line || reading_end_document(reading, record.line, record.label, record.id);
}

static bool add_residues(Reading *reading, Slice word) {
    char upper[256];
    while (word.length) {
        size_t count = smaller(word.length, sizeof upper);
        for (size_t i = 0; i < count; i++) {
            char c = word.bytes[i];
            if (c == '>')
                return FAIL_HERE(&reading->source,
                                 "a '>' within a sequence; start each header on a new line");
            if ((signed char)c < '!' || c > '~')
                return FAIL_HERE(&reading->source,
                                 "the sequence has a character that is not printable ASCII; remove "
                                 "it, or give another --input-format");
            upper[i] = (char)(is_lower(c) ? c - ('a' - 'A') : c);
        }
        if (!reading_add_characters(reading, (Slice){upper, count}))
            return false;
        word = slice_from(word, count);
    }
    return true;
}

static bool read_line(Reading *reading, Slice line, Record *record) {
    if (line.bytes[0] == '>')
        return end_record(reading, *record) &&
               start_record(reading, slice_trim(slice_from(line, 1)), record);
    if (!record->line)
        return FAIL_HERE(&reading->source, "text before the first FASTA header; start the record "
                                           "with a '>' line, or give -i lines --split=chars");
    for (Slice rest = line, word; (word = slice_take_word(&rest)).length;)
        if (!is_position(word, line) && !add_residues(reading, word))
            return false;
    return true;
}

bool read_fasta(Reading *reading) {
    if (!factors_of_text(reading, SPLIT_CHARS))
        return false;
    Record record = {0};
    for (Slice line; reading_next_line(reading, &line);) {
        line = slice_trim(line);
        if (!is_skipped(line) && !read_line(reading, line, &record))
            return false;
    }
    return !reading->source.failed && end_record(reading, record);
}
