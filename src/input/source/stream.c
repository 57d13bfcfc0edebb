/* zlib's gzread is not used, because it takes a damaged later member for the end of the file. */
#include "input/source/stream.h"

#include "base/bounds.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { BLOCK_BYTES = 32 << 10, GZIP_ONLY = 16 + MAX_WBITS };

struct Stream {
    const char *name;
    int descriptor;
    bool owned, ended, gzip, within_member;
    z_stream zlib; /* next_in and avail_in give the unread part of `block`, gzip or not */
    unsigned char *block;
};

const char *stream_name(const char *path) {
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

static bool read_fully(Stream *stream, void *bytes, size_t room, size_t *length, Error *error) {
    *length = 0;
    while (*length < room && !stream->ended) {
        ssize_t got = read(stream->descriptor, (char *)bytes + *length, room - *length);
        if (got < 0 && errno != EINTR)
            return FAIL(error, "%s: cannot read: %s", stream->name, strerror(errno));
        stream->ended = got == 0;
        *length += got > 0 ? (size_t)got : 0;
    }
    return true;
}

static bool read_block(Stream *stream, Error *error) {
    size_t length;
    if (!read_fully(stream, stream->block, BLOCK_BYTES, &length, error))
        return false;
    stream->zlib.next_in = stream->block;
    stream->zlib.avail_in = (uInt)length;
    return true;
}

static bool start(Stream *stream, const char *path, Error *error) {
    stream->name = stream_name(path);
    if (strcmp(path, "-") != 0) {
        stream->descriptor = open(path, O_RDONLY | O_CLOEXEC);
        if (stream->descriptor < 0)
            return FAIL(error, "%s: cannot open: %s", path, strerror(errno));
        stream->owned = true;
    }
    stream->block = allocate(BLOCK_BYTES, 1);
    if (!stream->block)
        return FAIL_MEMORY(error);
    if (!read_block(stream, error))
        return false;
    if (stream->zlib.avail_in < 2 || memcmp(stream->block, "\x1f\x8b", 2) != 0)
        return true;
    stream->gzip = inflateInit2(&stream->zlib, GZIP_ONLY) == Z_OK;
    return stream->gzip || FAIL_MEMORY(error);
}

Stream *stream_open(const char *path, Error *error) {
    Stream *stream = allocate_zeroed(1, sizeof *stream);
    if (stream ? start(stream, path, error) : FAIL_MEMORY(error))
        return stream;
    stream_close(stream);
    return NULL;
}

static bool inflate_some(Stream *stream, Error *error) {
    z_stream *zlib = &stream->zlib;
    if (!stream->within_member && *zlib->next_in == 0) { /* padding, as tape tools leave */
        zlib->next_in++;
        zlib->avail_in--;
        return true;
    }
    int status = inflate(zlib, Z_NO_FLUSH);
    stream->within_member = status != Z_STREAM_END;
    if (status == Z_STREAM_END)
        status = inflateReset(zlib);
    if (status == Z_OK)
        return true;
    if (status == Z_MEM_ERROR)
        return FAIL_MEMORY(error);
    if (status == Z_BUF_ERROR)
        return FAIL(error, "%s: the gzip data is cut short; fetch or make the file again",
                    stream->name);
    return FAIL(error, "%s: the gzip data is corrupt (%s); fetch or make the file again",
                stream->name, zlib->msg ? zlib->msg : "no reason given");
}

static bool read_gzip(Stream *stream, char *bytes, size_t room, size_t *length, Error *error) {
    z_stream *zlib = &stream->zlib;
    zlib->next_out = (unsigned char *)bytes;
    zlib->avail_out = (uInt)room;
    for (size_t blocks = 0; zlib->avail_out;) {
        if (!zlib->avail_in) {
            if (++blocks > MAX_LINE_BYTES / BLOCK_BYTES)
                return FAIL(error, "%s: %s of gzip data hold next to no text; check the file",
                            stream->name, size_text(MAX_LINE_BYTES).text);
            if (!read_block(stream, error))
                return false;
        }
        if (!zlib->avail_in && !stream->within_member)
            break;
        if (!inflate_some(stream, error))
            return false;
    }
    *length = room - zlib->avail_out;
    return true;
}

bool stream_read(Stream *stream, char *bytes, size_t room, size_t *length, Error *error) {
    if (stream->gzip)
        return read_gzip(stream, bytes, room, length, error);
    size_t held = smaller(room, stream->zlib.avail_in);
    memcpy(bytes, stream->zlib.next_in, held);
    stream->zlib.next_in += held;
    stream->zlib.avail_in -= (uInt)held;
    if (!read_fully(stream, bytes + held, room - held, length, error))
        return false;
    *length += held;
    return true;
}

void stream_close(Stream *stream) {
    if (!stream)
        return;
    if (stream->gzip)
        inflateEnd(&stream->zlib);
    if (stream->owned) /* nothing was written, so a failure loses nothing */
        close(stream->descriptor);
    free(stream->block);
    free(stream);
}
