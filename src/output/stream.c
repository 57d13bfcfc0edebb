#include "output/stream.h"

#include <stdlib.h>
#include <zlib.h>

enum { SMALL_PIECE_BYTES = 1 << 15, DRAIN_BYTES = 1 << 18 };

static bool deflate_piece(Piece *piece, Error *error) {
    piece->packed.length = 0;
    piece->crc = (uint32_t)crc32_z(0, piece->plain.bytes, piece->plain.length);
    if (!piece->deflater)
        piece->deflater = deflater_new();
    return (piece->deflater && deflate_append(piece->deflater, piece->plain.bytes,
                                              piece->plain.length, &piece->packed)) ||
           FAIL_MEMORY(error);
}

bool stream_pack(const Stream *stream, Piece *piece, Bytes plain, Error *error) {
    piece->plain = plain;
    return !stream->gzip || plain.length < SMALL_PIECE_BYTES || deflate_piece(piece, error);
}

/* RFC 1952: deflated, with no name or time, by the fastest method, on Unix. */
static bool write_header_once(Stream *stream, Error *error) {
    static const unsigned char header[] = {0x1f, 0x8b, Z_DEFLATED, 0, 0, 0, 0, 0, 4, 3};
    if (stream->has_header)
        return true;
    stream->has_header = true;
    return sink_write(&stream->sink, header, sizeof header, error);
}

static bool write_deflated(Stream *stream, const Piece *piece, Error *error) {
    stream->crc = (uint32_t)crc32_combine(stream->crc, piece->crc, (z_off_t)piece->plain.length);
    stream->length += piece->plain.length;
    return write_header_once(stream, error) &&
           sink_write(&stream->sink, piece->packed.bytes, piece->packed.length, error);
}

bool stream_flush(Stream *stream, Error *error) {
    Piece *piece = &stream->piece;
    piece->plain = (Bytes){stream->held.bytes, stream->held.length};
    stream->held.length = 0;
    return piece->plain.length == 0 ||
           (deflate_piece(piece, error) && write_deflated(stream, piece, error));
}

static bool hold(Stream *stream, Bytes plain, Error *error) {
    return (buffer_append(&stream->held, plain.bytes, plain.length) || FAIL_MEMORY(error)) &&
           (stream->held.length < DRAIN_BYTES || stream_flush(stream, error));
}

bool stream_put(Stream *stream, const Piece *piece, Error *error) {
    if (!stream->gzip)
        return sink_write(&stream->sink, piece->plain.bytes, piece->plain.length, error);
    if (piece->plain.length < SMALL_PIECE_BYTES)
        return hold(stream, piece->plain, error);
    return stream_flush(stream, error) && write_deflated(stream, piece, error);
}

void piece_free(Piece *piece) {
    free(piece->deflater);
    buffer_free(&piece->packed);
    *piece = (Piece){0};
}

bool stream_drain(Stream *stream, Buffer *text, Error *error) {
    Bytes plain = {text->bytes, text->length};
    text->length = 0;
    Piece piece = {0};
    bool ok = plain.length == 0 ||
              (stream_pack(stream, &piece, plain, error) && stream_put(stream, &piece, error));
    piece_free(&piece);
    return ok;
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
    return (!stream->gzip || (stream_flush(stream, error) && write_trailer(stream, error))) &&
           sink_close(&stream->sink, error);
}

void stream_release(Stream *stream) {
    piece_free(&stream->piece);
    buffer_free(&stream->held);
    sink_release(&stream->sink);
}
