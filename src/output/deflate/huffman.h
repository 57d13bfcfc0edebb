/* The two Huffman codes of a block, and the header that describes them. */
#ifndef SEQGRAM_OUTPUT_DEFLATE_HUFFMAN_H
#define SEQGRAM_OUTPUT_DEFLATE_HUFFMAN_H

#include "output/deflate/bit_writer.h"

/* The format's two alphabets, laid end to end: bytes, the end and lengths, and then distances. */
enum {
    END_OF_BLOCK = 256,
    FIRST_LENGTH = 257,
    FIRST_DISTANCE = 288,
    BLOCK_SYMBOLS = FIRST_DISTANCE + 30,
};

/* One under the format's limit, so that four codes can be put at once. */
enum { LONGEST_CODE = 14 };

typedef struct {
    uint16_t bits[BLOCK_SYMBOLS];
    uint8_t lengths[BLOCK_SYMBOLS];
} HuffmanCodes;

/* Gives a code to each symbol with a count, and to the block's end. */
void huffman_fit(HuffmanCodes *codes, const uint32_t counts[BLOCK_SYMBOLS]);

/* Writes a block's header. If the format's own codes, which need no description, would make these
 * counts shorter, they take the place of `codes`. */
MUST_CHECK bool huffman_begin_block(BitWriter *writer, HuffmanCodes *codes,
                                    const uint32_t counts[BLOCK_SYMBOLS]);
MUST_CHECK bool huffman_end_block(BitWriter *writer, const HuffmanCodes *codes);

#endif
