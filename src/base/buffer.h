/* A growing run of bytes. A zeroed Buffer is empty; false means that memory ran out. */
#ifndef SEQGRAM_BASE_BUFFER_H
#define SEQGRAM_BASE_BUFFER_H

#include "base/error.h"

typedef struct {
    char *bytes;
    size_t length, capacity;
} Buffer;

/* Makes room for `extra` bytes after the present ones. */
MUST_CHECK bool buffer_reserve(Buffer *buffer, size_t extra);
MUST_CHECK bool buffer_append(Buffer *buffer, const void *bytes, size_t length);

/* Leaves a NUL after the text, which `length` does not count. */
MUST_CHECK bool buffer_printf(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
void buffer_free(Buffer *buffer);

#endif
