/* The fast paths of NFC, case folding and word breaking, held to libunistring. */
#include "runner.h"

#include "input/text/unicode.h"

#include <stdlib.h>
#include <unicase.h>
#include <uninorm.h>
#include <uniwbrk.h>

enum { LAST_PLANE_0 = 0xffff };

static bool equals_and_free(Slice got, uint8_t *expected, size_t length) {
    bool same = expected && slice_equal(got, (Slice){(const char *)expected, length});
    free(expected);
    return same;
}

static bool maps_as_the_library(const ucs4_t *characters, size_t count, Buffer *room) {
    uint8_t bytes[64];
    size_t size = 0, length = 0;
    for (size_t i = 0; i < count; i++) {
        int added = u8_uctomb(bytes + size, characters[i], (int)(sizeof bytes - size));
        size += added > 0 ? (size_t)added : 0; /* a surrogate adds nothing */
    }
    Slice composed = {(const char *)bytes, size}, folded = composed;
    if (!unicode_compose(&composed, room))
        return false;
    uint8_t *expected = u8_normalize(UNINORM_NFC, bytes, size, NULL, &length);
    if (!equals_and_free(composed, expected, length) || !unicode_fold(&folded, room))
        return false;
    expected = u8_casefold(bytes, size, NULL, UNINORM_NFC, NULL, &length);
    return equals_and_free(folded, expected, length);
}

START_TEST(each_character_and_its_decomposition) {
    Buffer room = {0};
    for (ucs4_t c = 1; c <= LAST_PLANE_0; c++) {
        ucs4_t alone[] = {'A', c}, parts[UC_DECOMPOSITION_MAX_LENGTH];
        int count = uc_canonical_decomposition(c, parts);
        if (!maps_as_the_library(alone, 2, &room) ||
            (count > 0 && !maps_as_the_library(parts, (size_t)count, &room)))
            ck_abort_msg("U+%04X", c);
    }
    buffer_free(&room);
}
END_TEST

START_TEST(random_neighbours) {
    static const ucs4_t blocks[] = {0,      0x80,   0x280,  0x300,  0x380,  0x480, 0x1100,
                                    0x1180, 0x2000, 0x3000, 0x3080, 0xac00, 0xff00};
    Random random = {1};
    Buffer room = {0};
    for (int round = 0; round < 100000; round++) {
        ucs4_t text[3];
        for (size_t i = 0; i < COUNT_OF(text); i++)
            text[i] = blocks[random_below(&random, COUNT_OF(blocks))] +
                      (ucs4_t)random_below(&random, 0x80);
        if (!maps_as_the_library(text, COUNT_OF(text), &room))
            ck_abort_msg("U+%04X U+%04X U+%04X", text[0], text[1], text[2]);
    }
    buffer_free(&room);
}
END_TEST

static void check_breaks(const char *text, size_t length) {
    char got[16], expected[16];
    unicode_word_breaks((Slice){text, length}, got);
    u8_wordbreaks((const uint8_t *)text, length, expected);
    if (memcmp(got + 1, expected + 1, length - 1) != 0)
        ck_abort_msg("the breaks of '%.*s'", (int)length, text);
}

START_TEST(ascii_word_breaks) {
    static const char neighbours[] = "aZ7_.'\"-";
    for (char c = 1; c > 0 && c < 0x7f; c++)
        for (const char *before = neighbours; *before && !is_space(c); before++)
            for (const char *after = neighbours; *after; after++)
                check_breaks((char[]){*before, c, *after}, 3);
    static const char alphabet[] = "abZ019_.,:;'\"-@/";
    Random random = {2};
    for (int round = 0; round < 200000; round++) {
        char text[10];
        size_t length = 1 + random_below(&random, sizeof text);
        for (size_t i = 0; i < length; i++)
            text[i] = alphabet[random_below(&random, sizeof alphabet - 1)];
        check_breaks(text, length);
    }
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("input_unicode");
    TCase *cases = tcase_create("fast paths");
    tcase_add_test(cases, each_character_and_its_decomposition);
    tcase_add_test(cases, random_neighbours);
    tcase_add_test(cases, ascii_word_breaks);
    suite_add_tcase(suite, cases);
    return suite;
}
