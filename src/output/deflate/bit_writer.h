/* Bits into a buffer, lowest first. */
#ifndef SEQGRAM_OUTPUT_DEFLATE_BIT_WRITER_H
#define SEQGRAM_OUTPUT_DEFLATE_BIT_WRITER_H

#include "base/buffer.h"

#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are stored lowest byte first");

enum { MOST_BITS_AT_ONCE = 56 };

/* A hot loop works on a copy, which the compiler can keep in registers. */
typedef struct {
    Buffer *buffer;
    char *next;
    uint64_t pending;
    unsigned pending_count; /* under 8 */
} BitWriter;

static inline BitWriter bits_open(Buffer *buffer) {
    return (BitWriter){.buffer = buffer};
}

/* Brings the buffer's length up to the last whole byte. */
static inline void bits_settle(const BitWriter *writer) {
    if (writer->next)
        writer->buffer->length = (size_t)(writer->next - writer->buffer->bytes);
}

/* Makes room to put `count` bits. */
MUST_CHECK static inline bool bits_reserve(BitWriter *writer, size_t count) {
    bits_settle(writer);
    if (!buffer_reserve(writer->buffer, count / 8 + 1 + sizeof writer->pending))
        return false;
    writer->next = writer->buffer->bytes + writer->buffer->length;
    return true;
}

/* `bits` must be below 2^count. */
static inline void bits_put(BitWriter *writer, uint64_t bits, unsigned count) {
    writer->pending |= bits << writer->pending_count;
    count += writer->pending_count;
    memcpy(writer->next, &writer->pending, sizeof writer->pending);
    writer->next += count / 8;
    writer->pending >>= count & MOST_BITS_AT_ONCE;
    writer->pending_count = count % 8;
}

#endif
