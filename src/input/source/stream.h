/* The bytes of a file or of standard input, inflated if they are gzip. */
#ifndef SEQGRAM_INPUT_SOURCE_STREAM_H
#define SEQGRAM_INPUT_SOURCE_STREAM_H

#include "base/error.h"

typedef struct Stream Stream;

/* What messages call a path, which is "-" for standard input. */
const char *stream_name(const char *path);

/* NULL on failure. The path is borrowed. */
MUST_CHECK Stream *stream_open(const char *path, Error *error);

/* Gives fewer than `room` bytes only at the end, so that a pipe reads just as a file does. */
MUST_CHECK bool stream_read(Stream *stream, char *bytes, size_t room, size_t *length, Error *error);
void stream_close(Stream *stream);

#endif
