/* The body of a block that spells out every byte. */
#ifndef SEQGRAM_OUTPUT_DEFLATE_LITERALS_H
#define SEQGRAM_OUTPUT_DEFLATE_LITERALS_H

#include "output/deflate/huffman.h"

/* Scratch: the codes of two bytes at once. */
typedef struct {
    uint16_t bits[1 << 16];
    uint8_t lengths[1 << 16];
} BytePairs;

/* Every byte must have a code. */
MUST_CHECK bool literals_put(BitWriter *writer, BytePairs *pairs, const HuffmanCodes *codes,
                             const uint8_t *bytes, size_t length);

#endif
