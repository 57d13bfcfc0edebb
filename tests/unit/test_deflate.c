/* Whatever our coder writes, zlib must inflate to what it was given. */
#include "runner.h"

#include "base/memory.h"
#include "output/deflate.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

typedef void Fill(Random *random, uint8_t *bytes, size_t length);

static void fill_noise(Random *random, uint8_t *bytes, size_t length) {
    for (size_t i = 0; i < length; i++)
        bytes[i] = (uint8_t)random_bits(random);
}

static void fill_one_byte(Random *random, uint8_t *bytes, size_t length) {
    memset(bytes, (uint8_t)random_bits(random), length);
}

static void fill_digits(Random *random, uint8_t *bytes, size_t length) {
    for (size_t i = 0; i < length; i++)
        bytes[i] = (uint8_t) "0123456789.\t"[random_below(random, 12)];
}

/* Most of these strays are in no sample. */
static void fill_digits_with_strays(Random *random, uint8_t *bytes, size_t length) {
    fill_digits(random, bytes, length);
    for (size_t i = random_below(random, 9000); i < length; i += random_below(random, 9000))
        fill_noise(random, bytes + i, smaller(random_below(random, 20), length - i));
}

/* Halving frequencies ask for longer codes than there may be. */
static void fill_skewed(Random *random, uint8_t *bytes, size_t length) {
    for (size_t i = 0; i < length; i++)
        bytes[i] = (uint8_t)(8 * (size_t)__builtin_ctzll(random_bits(random) | 1U << 31) +
                             random_below(random, 3));
}

/* Every length and distance, and some past the format's limits. */
static void fill_repeats(Random *random, uint8_t *bytes, size_t length) {
    fill_noise(random, bytes, length);
    for (size_t i = 1; i < length; i += random_below(random, 30)) {
        size_t reach = (size_t)1 << random_below(random, 18);
        size_t distance = random_below(random, 2) ? 1 + random_below(random, reach)
                                                  : reach + random_below(random, 2);
        for (size_t left = random_below(random, 300); left-- && i < length; i++)
            bytes[i] = distance <= i ? bytes[i - distance] : bytes[i];
    }
}

/* One line in LIBSVM's format, mostly of zeros, and then with none for longer than a repeat
 * reaches. */
static void fill_sparse_line(Random *random, uint8_t *bytes, size_t length) {
    for (size_t i = 0, column = 1; i < length; column++) {
        char field[64];
        bool zero = column % 30000 < 27000 && random_below(random, 8);
        size_t size = (size_t)snprintf(field, sizeof field, " %zu:%.9g", column,
                                       zero ? 0 : random_fraction(random));
        memcpy(bytes + i, field, smaller(size, length - i));
        i += size;
    }
}

static void fill_mixture(Random *random, uint8_t *bytes, size_t length);

static Fill *const fills[] = {fill_noise,  fill_one_byte, fill_digits,      fill_digits_with_strays,
                              fill_skewed, fill_repeats,  fill_sparse_line, fill_mixture};

static void fill_mixture(Random *random, uint8_t *bytes, size_t length) {
    for (size_t i = 0, part; i < length; i += part) {
        part = 1 + random_below(random, length - i);
        fills[random_below(random, COUNT_OF(fills) - 1)](random, bytes + i, part);
    }
}

/* Exactly that long, so that a sanitizer sees any read past the end. */
static uint8_t *make_bytes(Random *random, Fill *fill, size_t length) {
    uint8_t *bytes = allocate(length, 1);
    ck_assert_ptr_nonnull(bytes);
    fill(random, bytes, length);
    return bytes;
}

static void assert_inflates_to(Buffer *packed, const void *want, size_t length) {
    static const uint8_t last_block[] = {3, 0};
    ck_assert(buffer_append(packed, last_block, sizeof last_block));
    uint8_t *got = allocate(length + 1, 1);
    ck_assert_ptr_nonnull(got);
    z_stream inflater = {.next_in = (const Bytef *)packed->bytes,
                         .avail_in = (uInt)packed->length,
                         .next_out = got,
                         .avail_out = 1};
    ck_assert_int_eq(inflateInit2(&inflater, -MAX_WBITS), Z_OK);
    /* In small steps zlib has only its window to copy from, and so refuses a distance past it. */
    int status;
    while ((status = inflate(&inflater, Z_NO_FLUSH)) == Z_OK)
        inflater.avail_out = (uInt)smaller(length + 1 - inflater.total_out, 512);
    ck_assert_msg(status == Z_STREAM_END, "%s", inflater.msg ? inflater.msg : "no end");
    ck_assert_uint_eq(inflater.avail_in, 0);
    ck_assert_uint_eq(inflater.total_out, length);
    ck_assert(length == 0 || memcmp(got, want, length) == 0);
    ck_assert_int_eq(inflateEnd(&inflater), Z_OK);
    free(got);
}

START_TEST(every_short_length_inflates) {
    Random random = {(uint64_t)_i};
    Deflater *deflater = deflater_new();
    ck_assert_ptr_nonnull(deflater);
    for (size_t length = 0; length < 600; length++) {
        uint8_t *bytes = make_bytes(&random, fills[_i], length);
        Buffer packed = {0};
        ck_assert(deflate_append(deflater, bytes, length, &packed));
        assert_inflates_to(&packed, bytes, length);
        buffer_free(&packed);
        free(bytes);
    }
    free(deflater);
}
END_TEST

START_TEST(pieces_join_and_owe_nothing_to_earlier_ones) {
    Random random = {(uint64_t)_i};
    Deflater *used = deflater_new();
    Buffer plain = {0}, joined = {0};
    for (size_t piece = 0; piece < 2 * COUNT_OF(fills); piece++) {
        size_t length =
            ((size_t)1 << (10 + random_below(&random, 9))) + random_below(&random, 19) - 9;
        uint8_t *bytes = make_bytes(&random, fills[piece % COUNT_OF(fills)], length);
        Deflater *fresh = deflater_new();
        Buffer alone = {0};
        size_t start = joined.length;
        ck_assert(used && fresh && buffer_append(&plain, bytes, length));
        ck_assert(deflate_append(used, bytes, length, &joined));
        ck_assert(deflate_append(fresh, bytes, length, &alone));
        ck_assert_uint_eq(alone.length, joined.length - start);
        ck_assert(memcmp(alone.bytes, joined.bytes + start, alone.length) == 0);
        buffer_free(&alone);
        free(fresh);
        free(bytes);
    }
    assert_inflates_to(&joined, plain.bytes, plain.length);
    buffer_free(&plain);
    buffer_free(&joined);
    free(used);
}
END_TEST

/* What it costs to end a piece so that another can follow. */
enum { FRAME_BYTES = 8 };

START_TEST(the_size_is_near_that_of_zlib) {
    Random random = {(uint64_t)_i};
    Deflater *deflater = deflater_new();
    ck_assert_ptr_nonnull(deflater);
    for (size_t length = 4; length <= 400000; length *= 10) {
        uint8_t *bytes = make_bytes(&random, fills[_i], length);
        uLong theirs = compressBound(length);
        Buffer packed = {0};
        ck_assert(buffer_reserve(&packed, theirs));
        ck_assert_int_eq(compress2((Bytef *)packed.bytes, &theirs, bytes, length, 1), Z_OK);
        ck_assert(deflate_append(deflater, bytes, length, &packed));
        ck_assert_uint_le(100 * packed.length, 115 * theirs + length + (size_t)100 * FRAME_BYTES);
        assert_inflates_to(&packed, bytes, length);
        buffer_free(&packed);
        free(bytes);
    }
    free(deflater);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("deflate");
    TCase *tests = tcase_create("deflate");
    tcase_add_loop_test(tests, every_short_length_inflates, 0, COUNT_OF(fills));
    tcase_add_loop_test(tests, pieces_join_and_owe_nothing_to_earlier_ones, 0, 40);
    tcase_add_loop_test(tests, the_size_is_near_that_of_zlib, 0, COUNT_OF(fills) - 1);
    suite_add_tcase(suite, tests);
    return suite;
}
