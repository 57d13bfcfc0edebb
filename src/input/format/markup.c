#include "input/format/markup.h"

static bool is_name_part(char c) {
    return is_letter(c) || is_digit(c) || !is_ascii(c) || c == '_' || c == '-' || c == '.' ||
           c == ':';
}

static Slice take_name(Slice *rest) {
    size_t length = 0;
    while (length < rest->length && is_name_part(rest->bytes[length]))
        length++;
    Slice name = slice_part(*rest, 0, length);
    *rest = slice_trim(slice_from(*rest, length));
    return name;
}

static bool take_prefix(Slice *rest, Slice prefix) {
    if (!slice_starts(*rest, prefix))
        return false;
    *rest = slice_trim(slice_from(*rest, prefix.length));
    return true;
}

static bool has_bare_bracket(Slice text) {
    char quote = '\0';
    for (size_t i = 0; i < text.length; i++) {
        char c = text.bytes[i];
        if (!quote && (c == '<' || c == '>'))
            return true;
        if (!quote && (c == '"' || c == '\''))
            quote = c;
        else if (c == quote)
            quote = '\0';
    }
    return false;
}

bool markup_tag(Slice line, Tag *tag) {
    if (line.length < 3 || line.bytes[0] != '<' || line.bytes[line.length - 1] != '>')
        return false;
    Slice inside = slice_part(line, 1, line.length - 1);
    *tag = (Tag){.name = SLICE(""), .attributes = SLICE("")};
    if (slice_starts(inside, SLICE("!--")))
        return true;
    if (has_bare_bracket(inside))
        return false;
    if (inside.bytes[0] == '?' || inside.bytes[0] == '!')
        return inside.length > 1 && is_letter(inside.bytes[1]);
    tag->opens = inside.bytes[0] != '/';
    tag->closes = !tag->opens || inside.bytes[inside.length - 1] == '/';
    inside = slice_part(inside, !tag->opens, inside.length - (tag->opens && tag->closes));
    tag->name = take_name(&inside);
    tag->attributes = inside;
    return tag->name.length && (is_letter(tag->name.bytes[0]) || tag->name.bytes[0] == '_');
}

static Slice take_value(Slice *rest) {
    Slice value;
    if (rest->length && (rest->bytes[0] == '"' || rest->bytes[0] == '\'') &&
        slice_cut(slice_from(*rest, 1), rest->bytes[0], &value, rest))
        return value;
    return slice_take_word(rest);
}

Slice markup_attribute(const Tag *tag, Slice name) {
    for (Slice rest = tag->attributes; (rest = slice_trim(rest)).length;) {
        Slice key = take_name(&rest);
        if (take_prefix(&rest, SLICE("="))) {
            Slice value = take_value(&rest);
            if (slice_equal_any_case(key, name))
                return value;
        } else if (!key.length) {
            rest = slice_from(rest, 1);
        }
    }
    return SLICE("");
}

bool markup_comment(Slice line, Slice *key, Slice *value) {
    if (!take_prefix(&line, SLICE("#")))
        return false;
    Slice rest = line, name = take_name(&rest);
    *key = name;
    *value = SLICE("");
    if (slice_equal_any_case(name, SLICE("newdoc")) ||
        slice_equal_any_case(name, SLICE("newpar"))) {
        if (!rest.length)
            return true;
        take_name(&rest); /* the "id" of "# newdoc id = X" */
    }
    if (!name.length || !take_prefix(&rest, SLICE("=")))
        return false;
    *value = rest;
    return true;
}

static size_t unescape_first(Slice text, char *meaning) {
    static const struct {
        const char *escape;
        char meaning;
    } escapes[] = {
        {"&amp;", '&'},  {"&lt;", '<'},   {"&gt;", '>'},  {"&apos;", '\''},
        {"&quot;", '"'}, {"&#124;", '|'}, {"&#91;", '['}, {"&#93;", ']'},
        {"&bar;", '|'},  {"&bra;", '['},  {"&ket;", ']'},
    };
    *meaning = text.bytes[0];
    for (size_t i = 0; *meaning == '&' && i < sizeof escapes / sizeof *escapes; i++)
        if (slice_starts(text, slice_of(escapes[i].escape))) {
            *meaning = escapes[i].meaning;
            return strlen(escapes[i].escape);
        }
    return 1;
}

Slice markup_unescape(Slice text, Buffer *room) {
    size_t begin = room->length;
    while (text.length)
        text = slice_from(text, unescape_first(text, &room->bytes[room->length++]));
    return slice_from(slice_of_buffer(room), begin);
}
