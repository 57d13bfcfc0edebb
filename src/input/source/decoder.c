#include "input/source/decoder.h"

#include <errno.h>
#include <stdint.h>
#include <unistr.h>

enum { LONGEST_CHARACTER = 4, INCOMPLETE = -2 };

typedef struct {
    size_t offset;
    const char *magic;
    size_t length;
    const char *meaning;
} Signature;

#define SIGNATURE(offset, magic, meaning)                                                          \
    { offset, magic, sizeof(magic) - 1, meaning }

#define EXPORT "; export it as CSV or plain text"

static const Signature binary_signatures[] = {
    SIGNATURE(0, "PK\3\4",
              "a zip archive; unpack it with 'unzip FILE', or if it is a spreadsheet or document, "
              "export it as CSV or plain text"),
    SIGNATURE(0, "\xd0\xcf\x11\xe0", "a spreadsheet or document such as xls or doc" EXPORT),
    SIGNATURE(0, "%PDF-", "a PDF file" EXPORT),
    SIGNATURE(0, "{\\rtf", "an RTF document" EXPORT),
    SIGNATURE(0, "\x89PNG", "a PNG image"),
    SIGNATURE(0, "\xff\xd8\xff", "a JPEG image"),
    SIGNATURE(0, "\x1f\x8b", "gzip within gzip; pipe it in with 'gzip -dc FILE |'"),
    SIGNATURE(4, "1AY&SY", "bzip2 data; pipe it in with 'bzcat FILE |'"),
    SIGNATURE(0, "\3757zXZ", "xz data; pipe it in with 'xzcat FILE |'"),
    SIGNATURE(0, "\x28\xb5\x2f\xfd", "zstd data; pipe it in with 'zstdcat FILE |'"),
    SIGNATURE(0, "7z\xbc\xaf", "a 7z archive; unpack it with '7z x FILE'"),
    SIGNATURE(257, "ustar\0", "a tar archive; unpack it with 'tar -xf FILE'"),
    SIGNATURE(257, "ustar  \0", "a tar archive; unpack it with 'tar -xf FILE'"),
    SIGNATURE(0, "PAR1\x15", "a Parquet file; export it as CSV or JSON lines"),
    SIGNATURE(0, "SQLite format 3\0", "an SQLite database" EXPORT),
    SIGNATURE(0, "\x93NUMPY", "a NumPy array"),
    SIGNATURE(0, "\177ELF", "a program"),
    {0},
};

static const Signature byte_order_marks[] = {
    SIGNATURE(0, "\xef\xbb\xbf", "UTF-8"),    SIGNATURE(0, "\xff\xfe\0\0", "UTF-32LE"),
    SIGNATURE(0, "\0\0\xfe\xff", "UTF-32BE"), SIGNATURE(0, "\xff\xfe", "UTF-16LE"),
    SIGNATURE(0, "\xfe\xff", "UTF-16BE"),     {0},
};

static const char *meaning_of(Slice start, const Signature *signature) {
    for (; signature->magic; signature++)
        if (start.length >= signature->offset &&
            slice_starts(slice_from(start, signature->offset),
                         (Slice){signature->magic, signature->length}))
            break;
    return signature->meaning;
}

const char *binary_kind(Slice start) {
    return meaning_of(start, binary_signatures);
}

const char *marked_encoding(Slice start) {
    return meaning_of(start, byte_order_marks);
}

const char *little_endian(const char *encoding) {
    static const char *const narrow[] = {"UTF-16", "UTF16", "UCS-2", "UCS2", "UNICODE", NULL};
    static const char *const wide[] = {"UTF-32", "UTF32", NULL};
    Slice name = slice_of(encoding ? encoding : "");
    return slice_among(name, narrow) ? "UTF-16LE" : slice_among(name, wide) ? "UTF-32LE" : NULL;
}

static int character_length(Slice text) {
    ucs4_t character;
    return u8_mbtoucr(&character, (const uint8_t *)text.bytes, text.length);
}

static size_t valid_length(Slice text) {
    size_t at = 0;
    while (at < text.length) {
        uint64_t word;
        if (text.length - at >= sizeof word) {
            memcpy(&word, text.bytes + at, sizeof word);
            if (!(word & 0x8080808080808080U)) {
                at += sizeof word;
                continue;
            }
        }
        int length = is_ascii(text.bytes[at]) ? 1 : character_length(slice_from(text, at));
        if (length < 0)
            break;
        at += (size_t)length;
    }
    return at;
}

bool starts_as_utf8(Slice start) {
    Slice rest = slice_from(start, valid_length(start));
    return !slice_has(start, '\0') && (!rest.length || character_length(rest) == INCOMPLETE);
}

/* The five bytes that Windows-1252 leaves out stand for themselves, as in web browsers. */
static ucs4_t from_windows_1252(unsigned char byte) {
    static const uint16_t from_0x80[] = {
        0x20ac, 0x0081, 0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021, 0x02c6, 0x2030, 0x0160,
        0x2039, 0x0152, 0x008d, 0x017d, 0x008f, 0x0090, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
        0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0x009d, 0x017e, 0x0178,
    };
    return byte >= 0x80 && byte < 0xa0 ? from_0x80[byte - 0x80] : byte;
}

static DecodeResult mend_utf8(Decoder *decoder, Slice *input, bool last, Buffer *output) {
    for (;;) {
        size_t length = decoder->keep_strays ? input->length : valid_length(*input);
        if (!buffer_append(output, input->bytes, length))
            return DECODE_NO_MEMORY;
        *input = slice_from(*input, length);
        if (!input->length || (!last && character_length(*input) == INCOMPLETE))
            return DECODED;
        if (!decoder->strays++)
            decoder->first_stray = output->length;
        uint8_t bytes[LONGEST_CHARACTER];
        int count = u8_uctomb(bytes, from_windows_1252((uint8_t)input->bytes[0]), sizeof bytes);
        if (!buffer_append(output, bytes, (size_t)count))
            return DECODE_NO_MEMORY;
        *input = slice_from(*input, 1);
    }
}

/* With no input, flushes a letter that the converter holds in case an accent follows. */
static int run_iconv(Decoder *decoder, Slice *input, Buffer *output) {
    int fault = E2BIG;
    while (fault == E2BIG) {
        if (!buffer_reserve(output, (input ? input->length : 0) + 64))
            return ENOMEM;
        char *from = input ? (char *)input->bytes : NULL, *to = output->bytes + output->length;
        size_t left = input ? input->length : 0, room = output->capacity - output->length;
        fault = iconv(decoder->converter, &from, &left, &to, &room) == (size_t)-1 ? errno : 0;
        output->length = output->capacity - room;
        if (input)
            *input = (Slice){from, left};
    }
    return fault;
}

static DecodeResult convert(Decoder *decoder, Slice *input, bool last, Buffer *output) {
    size_t begin = output->length;
    int fault = run_iconv(decoder, input, output);
    if (!fault && last)
        fault = run_iconv(decoder, NULL, output);
    if (fault == ENOMEM)
        return DECODE_NO_MEMORY;
    /* glibc lets code points above U+10FFFF through. */
    size_t end = begin + valid_length(slice_from(slice_of_buffer(output), begin));
    bool valid = end == output->length && (!fault || (fault == EINVAL && !last));
    output->length = end;
    return valid ? DECODED : DECODE_INVALID;
}

bool decoder_open(Decoder *decoder, const char *encoding, Error *error) {
    if (!encoding)
        return true;
    /* An empty name means the locale's, and a suffix such as //IGNORE would drop text. */
    bool plain_name = *encoding && !strchr(encoding, '/');
    if (plain_name)
        decoder->converter = iconv_open("UTF-8", encoding);
    if (plain_name && (intptr_t)decoder->converter != -1) {
        decoder->encoding = encoding;
        return true;
    }
    if (plain_name && errno != EINVAL)
        return FAIL(error, "cannot convert from %s: %s", encoding, strerror(errno));
    return FAIL_USAGE(error, "unknown encoding '%s'; 'iconv -l' lists the names", encoding);
}

DecodeResult decoder_run(Decoder *decoder, Slice *input, bool last, Buffer *output) {
    return (decoder->encoding ? convert : mend_utf8)(decoder, input, last, output);
}

void decoder_close(Decoder *decoder) {
    if (decoder->encoding)
        iconv_close(decoder->converter);
    decoder->encoding = NULL;
}
