/* Bytes in some encoding into UTF-8. */
#ifndef SEQGRAM_INPUT_SOURCE_DECODER_H
#define SEQGRAM_INPUT_SOURCE_DECODER_H

#include "base/slice.h"

#include <iconv.h>

/* With no encoding, text is UTF-8 and any other byte is a stray, read as Windows-1252. */
typedef struct {
    const char *encoding;
    iconv_t converter;
    bool keep_strays; /* as they are, so that the result need not be UTF-8 */
    size_t strays;
    size_t first_stray; /* its place in the output of the call that met it */
} Decoder;

typedef enum { DECODED, DECODE_INVALID, DECODE_NO_MEMORY } DecodeResult;

/* What a file that starts so is, such as "a PDF file", and what to do with it; NULL if it may be
 * text. */
const char *binary_kind(Slice start);

/* The encoding that a byte order mark names, or NULL. */
const char *marked_encoding(Slice start);

/* For a name such as UTF-16, whose byte order each C library picks for itself, the order that
 * Windows writes; otherwise NULL. */
const char *little_endian(const char *encoding);

/* Whether the start of a file is UTF-8 text, which may stop within a character. */
bool starts_as_utf8(Slice start);

/* `encoding` may be NULL. */
MUST_CHECK bool decoder_open(Decoder *decoder, const char *encoding, Error *error);

/* Appends to `output`, and leaves in `input` a last character that is not yet whole. */
MUST_CHECK DecodeResult decoder_run(Decoder *decoder, Slice *input, bool last, Buffer *output);
void decoder_close(Decoder *decoder);

#endif
