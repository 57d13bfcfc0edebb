/* Blocks that replace repeated bytes with a length and a distance. */
#ifndef SEQGRAM_OUTPUT_DEFLATE_REPEATS_H
#define SEQGRAM_OUTPUT_DEFLATE_REPEATS_H

#include "corpus/corpus.h"
#include "output/deflate/huffman.h"

enum { FARTHEST_REPEAT = 1 << 15, PLACE_HASH_BITS = 14, BLOCK_STEPS = 1 << 15 };

typedef enum {
    SEARCH_ALL,
    SEARCH_ZEROS, /* of LIBSVM's format, which are short, and slow to find by a general search */
} RepeatSearch;

/* Scratch. */
typedef struct {
    uint16_t places[1 << PLACE_HASH_BITS]; /* the latest with each hash, modulo 2^16 */
    uint32_t steps[BLOCK_STEPS];           /* each a byte or a repeat */
} RepeatFinder;

/* The most that repeats could save of the bits of `codes`, as a share. Long ones count twice, since
 * short ones seldom save that much. The samples ascend, and end 8 bytes or more before `bytes` do.
 */
double repeats_score(RepeatFinder *finder, RepeatSearch search, const HuffmanCodes *codes,
                     const uint8_t *bytes, const Span *samples, size_t sample_count);

MUST_CHECK bool repeats_put_blocks(BitWriter *writer, RepeatFinder *finder, RepeatSearch search,
                                   const uint8_t *bytes, size_t length);

#endif
