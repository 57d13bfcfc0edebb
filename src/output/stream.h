/* A sink with optional gzip. Pieces are deflated apart, so side by side, yet they make one member:
 * many readers stop after the first of several, and a file cut between members looks whole. */
#ifndef SEQGRAM_OUTPUT_STREAM_H
#define SEQGRAM_OUTPUT_STREAM_H

#include "base/buffer.h"
#include "output/deflate.h"
#include "output/sink.h"

#include <stdint.h>

typedef struct {
    const void *bytes;
    size_t length;
} Bytes;

/* One thread's bytes on their way out. A zeroed Piece is ready, and it is reused. */
typedef struct {
    Bytes plain;
    Buffer packed;
    uint32_t crc;
    Deflater *deflater;
} Piece;

typedef struct {
    Sink sink;
    bool gzip, has_header;
    uint32_t crc;
    uint64_t length;
    Buffer held; /* small pieces, which would deflate poorly apart */
    Piece piece; /* for deflating those */
} Stream;

/* Any thread may pack a piece of its own. The bytes must last until it is put. */
MUST_CHECK bool stream_pack(const Stream *stream, Piece *piece, Bytes plain, Error *error);
MUST_CHECK bool stream_put(Stream *stream, const Piece *piece, Error *error);
void piece_free(Piece *piece);

/* Writes any small pieces that gzip still holds back. */
MUST_CHECK bool stream_flush(Stream *stream, Error *error);

/* Writes the buffer's bytes and empties it. */
MUST_CHECK bool stream_drain(Stream *stream, Buffer *text, Error *error);

/* The same, but only once it holds enough to be worth a system call. */
MUST_CHECK bool stream_drain_if_full(Stream *stream, Buffer *text, Error *error);

/* Writes the gzip trailer, which marks the output as whole, and closes the sink. */
MUST_CHECK bool stream_finish(Stream *stream, Error *error);
void stream_release(Stream *stream);

#endif
