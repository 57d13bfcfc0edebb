/* The comments, XML tags and escapes that corpora are marked up with. Lines come trimmed. */
#ifndef SEQGRAM_INPUT_FORMAT_MARKUP_H
#define SEQGRAM_INPUT_FORMAT_MARKUP_H

#include "base/slice.h"

typedef struct {
    Slice name, attributes;
    bool opens, closes; /* both for <x/>, and neither for a declaration or comment */
} Tag;

/* False unless the line is one tag and no more. */
bool markup_tag(Slice line, Tag *tag);

/* The value, still escaped; empty if the tag has no such attribute. */
Slice markup_attribute(const Tag *tag, Slice name);

/* "# key = value", or "# newdoc" and "# newpar", whose value is empty. The key of
 * "# newdoc id = X" is "newdoc", but that of "# newdoc title = X" has both words. */
bool markup_comment(Slice line, Slice *key, Slice *value);

/* Replaces XML's and Moses's escapes in the parts of `whole`, which may then lie in `room`. False
 * means that memory ran out. */
MUST_CHECK bool markup_unescape(Slice whole, Slice *parts, size_t count, Buffer *room);

#endif
