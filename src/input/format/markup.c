#include "input/format/markup.h"

#include "base/memory.h"

#include <stdlib.h>
#include <unistr.h>

enum { LONGEST_ESCAPE = 16 };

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
        Slice detail = take_name(&rest); /* such as the "id" of "# newdoc id = X" */
        if (detail.length && !slice_equal_any_case(detail, SLICE("id")))
            key->length = (size_t)(detail.bytes - name.bytes) + detail.length;
    }
    if (!name.length || !take_prefix(&rest, SLICE("=")))
        return false;
    *value = rest;
    return true;
}

/* The character that "&name;" stands for, or 0. */
static ucs4_t entity_meaning(Slice name) {
    static const char *const names[] = {"amp", "lt", "gt", "apos", "quot", "bar", "bra", "ket"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (slice_equal(name, slice_of(names[i])))
            return (ucs4_t) "&<>'\"|[]"[i];
    if (name.length < 2 || name.bytes[0] != '#')
        return 0;
    bool hex = name.bytes[1] == 'x';
    const char *digits = name.bytes + 1 + hex; /* the semicolon ends them */
    if (strspn(digits, hex ? "0123456789abcdefABCDEF" : "0123456789") != name.length - 1 - hex)
        return 0;
    unsigned long code = strtoul(digits, NULL, hex ? 16 : 10);
    return code > 0x10ffff || (code >= 0xd800 && code < 0xe000) ? 0 : (ucs4_t)code;
}

/* No character is longer than its escape, so the room for the text is enough. */
static Slice unescape(Slice text, Buffer *room) {
    size_t begin = room->length;
    while (text.length) {
        Slice name, rest, start = slice_part(text, 1, smaller(text.length, LONGEST_ESCAPE));
        ucs4_t meaning =
            text.bytes[0] == '&' && slice_cut(start, ';', &name, &rest) ? entity_meaning(name) : 0;
        if (meaning)
            room->length += (size_t)u8_uctomb((uint8_t *)room->bytes + room->length, meaning, 4);
        else
            room->bytes[room->length++] = text.bytes[0];
        text = slice_from(text, meaning ? name.length + 2 : 1);
    }
    return slice_from(slice_of_buffer(room), begin);
}

bool markup_unescape(Slice whole, Slice *parts, size_t count, Buffer *room) {
    if (!slice_has(whole, '&'))
        return true;
    room->length = 0;
    if (!buffer_reserve(room, whole.length))
        return false;
    for (size_t i = 0; i < count; i++)
        parts[i] = unescape(parts[i], room);
    return true;
}
