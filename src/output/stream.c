#include "output/stream.h"

#include "base/memory.h"

#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>

enum {
    DEFLATE_MEMORY_LEVEL = 8,
    DEFLATE_SLICE = 1 << 30, /* zlib counts in 32 bits */
    DEFLATE_ROOM = 1 << 16,
    DRAIN_BYTES = 1 << 18,
};

static bool reset_deflater(Piece *piece) {
    if (piece->deflater)
        return deflateReset(piece->deflater) == Z_OK;
    piece->deflater = allocate_zeroed(1, sizeof *piece->deflater);
    return piece->deflater && deflateInit2(piece->deflater, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS,
                                           DEFLATE_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) == Z_OK;
}

/* A sync flush ends on a whole byte, so that pieces can be joined. zlib gets its room in equal
 * steps, because its bytes can depend on where the room runs out. */
static bool deflate_slice(z_stream *deflater, const void *bytes, size_t length, Buffer *packed) {
    deflater->next_in = bytes;
    deflater->avail_in = (uInt)length;
    do {
        if (!buffer_reserve(packed, DEFLATE_ROOM))
            return false;
        deflater->next_out = (Bytef *)packed->bytes + packed->length;
        deflater->avail_out = DEFLATE_ROOM;
        if (deflate(deflater, Z_SYNC_FLUSH) == Z_STREAM_ERROR)
            return false;
        packed->length += DEFLATE_ROOM - deflater->avail_out;
    } while (deflater->avail_out == 0);
    return true;
}

bool stream_pack(const Stream *stream, Piece *piece, Bytes plain, Error *error) {
    piece->plain = plain;
    if (!stream->gzip)
        return true;
    piece->packed.length = 0;
    piece->crc = (uint32_t)crc32_z(0, plain.bytes, plain.length);
    if (!reset_deflater(piece))
        return FAIL_MEMORY(error);
    for (size_t done = 0; done < plain.length; done += DEFLATE_SLICE)
        if (!deflate_slice(piece->deflater, (const char *)plain.bytes + done,
                           smaller(plain.length - done, DEFLATE_SLICE), &piece->packed))
            return FAIL_MEMORY(error);
    return true;
}

/* RFC 1952: deflated, with no name or time, by the fastest method, on Unix. */
static bool write_header_once(Stream *stream, Error *error) {
    static const unsigned char header[] = {0x1f, 0x8b, Z_DEFLATED, 0, 0, 0, 0, 0, 4, 3};
    if (stream->has_header)
        return true;
    stream->has_header = true;
    return sink_write(&stream->sink, header, sizeof header, error);
}

bool stream_put(Stream *stream, const Piece *piece, Error *error) {
    if (!stream->gzip)
        return sink_write(&stream->sink, piece->plain.bytes, piece->plain.length, error);
    stream->crc = (uint32_t)crc32_combine(stream->crc, piece->crc, (z_off_t)piece->plain.length);
    stream->length += piece->plain.length;
    return write_header_once(stream, error) &&
           sink_write(&stream->sink, piece->packed.bytes, piece->packed.length, error);
}

void piece_free(Piece *piece) {
    if (piece->deflater)
        deflateEnd(piece->deflater);
    free(piece->deflater);
    buffer_free(&piece->packed);
    *piece = (Piece){0};
}

bool stream_drain(Stream *stream, Buffer *text, Error *error) {
    Bytes plain = {text->bytes, text->length};
    text->length = 0;
    return plain.length == 0 || (stream_pack(stream, &stream->piece, plain, error) &&
                                 stream_put(stream, &stream->piece, error));
}

bool stream_drain_if_full(Stream *stream, Buffer *text, Error *error) {
    return text->length < DRAIN_BYTES || stream_drain(stream, text, error);
}

static bool write_trailer(Stream *stream, Error *error) {
    unsigned char trailer[10] = {3, 0}; /* an empty last block, then the CRC and the length */
    for (int i = 0; i < 4; i++) {
        trailer[2 + i] = (unsigned char)(stream->crc >> 8 * i);
        trailer[6 + i] = (unsigned char)(stream->length >> 8 * i);
    }
    return write_header_once(stream, error) &&
           sink_write(&stream->sink, trailer, sizeof trailer, error);
}

bool stream_finish(Stream *stream, Error *error) {
    return (!stream->gzip || write_trailer(stream, error)) && sink_close(&stream->sink, error);
}

void stream_release(Stream *stream) {
    piece_free(&stream->piece);
    sink_release(&stream->sink);
}
