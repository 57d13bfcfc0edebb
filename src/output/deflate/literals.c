#include "output/deflate/literals.h"

#include "base/memory.h"

enum { GROUP = 8, LONGEST_PAIRED = MOST_BITS_AT_ONCE / GROUP, SLICE_BYTES = 1 << 16 };

/* Only frequent bytes are paired. Any other pair is marked as too long for a group. */
static void fill_pairs(BytePairs *pairs, const HuffmanCodes *codes) {
    uint8_t frequent[256];
    size_t count = 0;
    for (size_t byte = 0; byte < 256; byte++)
        if (codes->lengths[byte] <= LONGEST_PAIRED)
            frequent[count++] = (uint8_t)byte;
    memset(pairs->lengths, MOST_BITS_AT_ONCE + 1, sizeof pairs->lengths);
    for (size_t j = 0; j < count; j++)
        for (size_t i = 0; i < count; i++) {
            size_t first = frequent[i], second = frequent[j], pair = first | second << 8;
            pairs->bits[pair] =
                (uint16_t)(codes->bits[first] | codes->bits[second] << codes->lengths[first]);
            pairs->lengths[pair] = codes->lengths[first] + codes->lengths[second];
        }
}

TEMPLATE void put_singly(BitWriter *writer, const HuffmanCodes *codes, const uint8_t *bytes,
                         size_t count) {
    uint64_t bits = 0;
    unsigned length = 0;
#pragma GCC unroll 4
    for (size_t i = count; i--;) {
        bits = bits << codes->lengths[bytes[i]] | codes->bits[bytes[i]];
        length += codes->lengths[bytes[i]];
    }
    bits_put(writer, bits, length);
}

TEMPLATE void put_group(BitWriter *writer, const BytePairs *pairs, const HuffmanCodes *codes,
                        const uint8_t *bytes) {
    uint64_t bits = 0;
    unsigned length = 0;
#pragma GCC unroll 4
    for (size_t i = GROUP; i; i -= 2) {
        uint16_t pair;
        memcpy(&pair, bytes + i - 2, sizeof pair);
        bits = bits << pairs->lengths[pair] | pairs->bits[pair];
        length += pairs->lengths[pair];
    }
    if (__builtin_expect(length <= MOST_BITS_AT_ONCE, 1)) {
        bits_put(writer, bits, length);
    } else {
        put_singly(writer, codes, bytes, GROUP / 2);
        put_singly(writer, codes, bytes + GROUP / 2, GROUP / 2);
    }
}

bool literals_put(BitWriter *writer, BytePairs *pairs, const HuffmanCodes *codes,
                  const uint8_t *bytes, size_t length) {
    fill_pairs(pairs, codes);
    for (size_t at = 0; at < length;) {
        size_t end = at + smaller(SLICE_BYTES, length - at);
        if (!bits_reserve(writer, (end - at) * LONGEST_CODE))
            return false;
        BitWriter copy = *writer;
        for (; at + GROUP <= end; at += GROUP)
            put_group(&copy, pairs, codes, bytes + at);
        for (; at < end; at++)
            put_singly(&copy, codes, bytes + at, 1);
        *writer = copy;
    }
    return true;
}
