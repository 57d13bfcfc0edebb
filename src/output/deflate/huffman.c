#include "output/deflate/huffman.h"

#include "base/memory.h"
#include "base/sort.h"

enum { LENGTHS_END = 286, DISTANCES = BLOCK_SYMBOLS - FIRST_DISTANCE };
enum { FIXED_BLOCK = 1 << 1, DYNAMIC_BLOCK = 2 << 1, BLOCK_TYPE_BITS = 3 };
enum { SYMBOL_BITS = 16, HEADER_BITS = 128 + 4 * BLOCK_SYMBOLS };

/* Huffman's algorithm with two queues. `weights` ascend, and have room for the inner nodes. Returns
 * the greatest depth. */
static unsigned find_depths(uint32_t *weights, size_t leaves, uint8_t *depths) {
    uint16_t parents[2 * FIRST_DISTANCE];
    size_t root = 2 * leaves - 2;
    for (size_t node = leaves, leaf = 0, inner = leaves; node <= root; node++) {
        weights[node] = 0;
        for (int side = 0; side < 2; side++) {
            bool take_leaf = leaf < leaves && (inner == node || weights[leaf] <= weights[inner]);
            size_t child = take_leaf ? leaf++ : inner++;
            weights[node] += weights[child];
            parents[child] = (uint16_t)node;
        }
    }
    depths[root] = 0;
    for (size_t node = root; node--;)
        depths[node] = depths[parents[node]] + 1;
    return depths[0];
}

/* Symbols `needed` and `needed` + 1 always get a code, since some readers refuse a code of one. */
static void fit_lengths(uint8_t *lengths, const uint32_t *counts, size_t symbols, size_t needed) {
    uint64_t keys[FIRST_DISTANCE], spare[FIRST_DISTANCE];
    uint32_t weights[2 * FIRST_DISTANCE];
    uint8_t depths[2 * FIRST_DISTANCE];
    size_t leaves = 0;
    for (size_t symbol = 0; symbol < symbols; symbol++)
        if (counts[symbol] || symbol == needed || symbol == needed + 1)
            keys[leaves++] = (uint64_t)larger(counts[symbol], 1) << SYMBOL_BITS | symbol;
    assert(leaves >= 2);
    sort_keys(keys, spare, leaves);
    for (size_t i = 0; i < leaves; i++)
        weights[i] = (uint32_t)(keys[i] >> SYMBOL_BITS);
    /* Weights that are more alike make a flatter tree. */
    while (find_depths(weights, leaves, depths) > LONGEST_CODE)
        for (size_t i = 0; i < leaves; i++)
            weights[i] = weights[i] / 2 + 1;
    memset(lengths, 0, symbols);
    for (size_t i = 0; i < leaves; i++)
        lengths[(uint16_t)keys[i]] = depths[i];
}

/* Codes are read from their highest bit, and all else from its lowest. */
static unsigned reversed(unsigned code, unsigned length) {
    code = (code & 0x5555) << 1 | (code >> 1 & 0x5555);
    code = (code & 0x3333) << 2 | (code >> 2 & 0x3333);
    code = (code & 0x0f0f) << 4 | (code >> 4 & 0x0f0f);
    return (unsigned)__builtin_bswap16((uint16_t)code) >> (16 - length);
}

/* RFC 1951, 3.2.2. */
static void assign_alphabet(uint16_t *bits, const uint8_t *lengths, size_t symbols) {
    unsigned counts[LONGEST_CODE + 1] = {0}, next[LONGEST_CODE + 1] = {0};
    for (size_t symbol = 0; symbol < symbols; symbol++)
        counts[lengths[symbol]]++;
    for (size_t length = 2; length <= LONGEST_CODE; length++)
        next[length] = (next[length - 1] + counts[length - 1]) << 1;
    for (size_t symbol = 0; symbol < symbols; symbol++)
        bits[symbol] = (uint16_t)reversed(next[lengths[symbol]]++, lengths[symbol]);
}

static void assign_bits(HuffmanCodes *codes) {
    assign_alphabet(codes->bits, codes->lengths, FIRST_DISTANCE);
    assign_alphabet(codes->bits + FIRST_DISTANCE, codes->lengths + FIRST_DISTANCE, DISTANCES);
}

void huffman_fit(HuffmanCodes *codes, const uint32_t counts[BLOCK_SYMBOLS]) {
    fit_lengths(codes->lengths, counts, FIRST_DISTANCE, END_OF_BLOCK);
    fit_lengths(codes->lengths + FIRST_DISTANCE, counts + FIRST_DISTANCE, DISTANCES, 0);
    assign_bits(codes);
}

/* The lengths have a code of their own. Ours is always four bits: for each length up to
 * LONGEST_CODE, and last for a run of zeros. */
enum { RUN_SYMBOL = 18, SHORTEST_RUN = 11, RUN_BITS = 7 };

static void put_lengths(BitWriter *writer, const uint8_t *lengths, size_t count) {
    for (size_t i = 0; i < count;) {
        size_t run = 0;
        while (i + run < count && !lengths[i + run] && run + 1 < SHORTEST_RUN + (1 << RUN_BITS))
            run++;
        if (run < SHORTEST_RUN) {
            bits_put(writer, reversed(lengths[i++], 4), 4);
        } else {
            bits_put(writer, (run - SHORTEST_RUN) << 4 | reversed(LONGEST_CODE + 1, 4),
                     4 + RUN_BITS);
            i += run;
        }
    }
}

/* RFC 1951, 3.2.7. */
static void describe(BitWriter *writer, const HuffmanCodes *codes) {
    static const uint8_t order[] = {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1};
    bits_put(writer, DYNAMIC_BLOCK, BLOCK_TYPE_BITS);
    bits_put(writer, LENGTHS_END - FIRST_LENGTH, 5);
    bits_put(writer, DISTANCES - 1, 5);
    bits_put(writer, sizeof order - 4, 4);
    for (size_t i = 0; i < sizeof order; i++)
        bits_put(writer, order[i] <= LONGEST_CODE || order[i] == RUN_SYMBOL ? 4 : 0, 3);
    put_lengths(writer, codes->lengths, LENGTHS_END);
    put_lengths(writer, codes->lengths + FIRST_DISTANCE, DISTANCES);
}

/* RFC 1951, 3.2.6. */
static uint8_t fixed_length(size_t symbol) {
    return symbol < 144              ? 8
           : symbol < END_OF_BLOCK   ? 9
           : symbol < 280            ? 7
           : symbol < FIRST_DISTANCE ? 8
                                     : 5;
}

bool huffman_begin_block(BitWriter *writer, HuffmanCodes *codes,
                         const uint32_t counts[BLOCK_SYMBOLS]) {
    if (!bits_reserve(writer, HEADER_BITS))
        return false;
    BitWriter start = *writer;
    describe(writer, codes);
    size_t fitted = 8 * (size_t)(writer->next - start.next), fixed = 0;
    for (size_t symbol = 0; symbol < BLOCK_SYMBOLS; symbol++) {
        fitted += (size_t)counts[symbol] * codes->lengths[symbol];
        fixed += (size_t)counts[symbol] * fixed_length(symbol);
    }
    if (fitted < fixed)
        return true;
    *writer = start;
    bits_put(writer, FIXED_BLOCK, BLOCK_TYPE_BITS);
    for (size_t symbol = 0; symbol < BLOCK_SYMBOLS; symbol++)
        codes->lengths[symbol] = fixed_length(symbol);
    assign_bits(codes);
    return true;
}

bool huffman_end_block(BitWriter *writer, const HuffmanCodes *codes) {
    if (!bits_reserve(writer, LONGEST_CODE))
        return false;
    bits_put(writer, codes->bits[END_OF_BLOCK], codes->lengths[END_OF_BLOCK]);
    return true;
}
