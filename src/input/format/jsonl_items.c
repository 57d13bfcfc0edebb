/* json-c parses each item. The outer list is stepped through here, so that its members have line
 * numbers, are answered as they come, and need not all fit in memory. */
#include "input/format/jsonl_items.h"

#include "base/memory.h"

#include <errno.h>
#include <stdlib.h>

enum { MOST_DEPTH = 2048, PIECE_BYTES = 4096 };

/* What json-c takes at most, for a byte of text, a value and an object. */
enum { TEXT_COPIES = 4, VALUE_BYTES = 160, OBJECT_BYTES = 800 };

static size_t tree_bytes(Slice text) {
    size_t values = 0, objects = 0;
    for (size_t i = 0; i < text.length; i++) {
        values += text.bytes[i] == ',' || text.bytes[i] == '[';
        objects += text.bytes[i] == '{';
    }
    return TEXT_COPIES * text.length + VALUE_BYTES * values + OBJECT_BYTES * objects;
}

static bool refuse(JsonItems *items, const char *cause) {
    return FAIL_AT(items->source, items->line,
                   "bad JSON: %s; write an object a line, or one list of objects or of strings",
                   cause);
}

static bool refuse_cut(JsonItems *items) {
    items->cut = !items->source->failed;
    return items->cut && refuse(items, "it is cut short");
}

/* Before its version 0.17, json-c shortens a string that it has no room for, and only errno tells.
 * As a later number clears that, the room is tried first too. */
static bool parse_piece(JsonItems *items, Slice piece, size_t used, size_t *tried) {
    size_t needed = used + TEXT_COPIES * piece.length;
    bool fits = true;
    if (needed > *tried) {
        *tried = needed + needed / 4 + PIECE_BYTES;
        void *trial = allocate(*tried, 1);
        fits = trial != NULL;
        free(trial);
    }
    errno = 0;
    if (fits)
        items->item = json_tokener_parse_ex(items->tokener, piece.bytes, (int)piece.length);
    return (fits && errno != ENOMEM) ||
           FAIL_HERE(items->source, "out of memory; try a smaller --memory or fewer --threads");
}

/* A piece ends after a key, as json-c may have failed to copy it, and would use it with the value.
 */
static Slice next_piece(Slice rest) {
    size_t end = 0;
    while (end < rest.length && rest.bytes[end] != ':' &&
           (end < PIECE_BYTES || rest.bytes[end] != ','))
        end++;
    return slice_part(rest, 0, smaller(end + 1, rest.length));
}

static bool parse_item(JsonItems *items) {
    for (size_t bytes = 0, tried = 0;;) {
        Slice *rest = &items->rest;
        bool line_end = !rest->length;
        Slice piece = line_end ? SLICE("\n") : next_piece(*rest);
        if (!parse_piece(items, piece, bytes, &tried))
            return false;
        enum json_tokener_error fault = json_tokener_get_error(items->tokener);
        if (fault && fault != json_tokener_continue)
            return refuse(items, json_tokener_error_desc(fault));
        piece.length = fault ? piece.length : json_tokener_get_parse_end(items->tokener);
        *rest = slice_from(*rest, line_end ? 0 : piece.length);
        if ((bytes += tree_bytes(piece)) > items->memory)
            return FAIL_AT(items->source, items->line,
                           "this item of JSON is too large for the memory; raise --memory");
        if (!fault)
            return true;
        if (line_end && !source_next(items->source, rest))
            return refuse_cut(items);
    }
}

/* Passes the outer list's brackets and commas. False if no item follows. */
static bool find_item(JsonItems *items) {
    for (;; items->rest = slice_from(items->rest, 1)) {
        JsonPlace place = items->place;
        bool listed = place == BEFORE_MEMBER || place == AFTER_MEMBER;
        while (!items->rest.length || is_space(items->rest.bytes[0]))
            if (items->rest.length)
                items->rest = slice_from(items->rest, 1);
            else if (!source_next(items->source, &items->rest))
                return listed && refuse_cut(items);
        char mark = items->rest.bytes[0];
        items->line = items->source->line;
        if ((mark == '[' && place == AT_FILE_START) || (mark == ',' && place == AFTER_MEMBER))
            items->place = BEFORE_MEMBER;
        else if (mark == ']' && listed)
            items->place = AFTER_LIST;
        else if (place == AFTER_MEMBER || place == AFTER_LIST)
            return refuse(items, listed ? "a comma is missing" : "more follows the list");
        else if (!listed && mark != '{')
            return refuse(items, mark == '[' ? "a list among objects" : "this is no object");
        else
            break;
    }
    items->place = items->place == BEFORE_MEMBER ? AFTER_MEMBER : AMONG_OBJECTS;
    return true;
}

bool jsonl_next(JsonItems *items) {
    json_object_put(items->item);
    items->item = NULL;
    if (!items->tokener && !(items->tokener = json_tokener_new_ex(MOST_DEPTH)))
        return FAIL_HERE(items->source, "out of memory; try a smaller --memory or fewer --threads");
    return find_item(items) && parse_item(items);
}

void jsonl_close(JsonItems *items) {
    json_object_put(items->item);
    if (items->tokener)
        json_tokener_free(items->tokener);
}
