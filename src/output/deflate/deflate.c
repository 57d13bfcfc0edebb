#include "output/deflate.h"

#include "base/memory.h"
#include "output/deflate/literals.h"
#include "output/deflate/repeats.h"

enum { SAMPLES = 48, SAMPLE_BYTES = 96, LEAST_SAMPLED_BYTES = 16 << 10 };

/* Up to these scores, literals alone take about as much room as zlib's level 1, and at most 15%
 * more. Digits score by chance, and the bytes of doubles do not. */
static const double text_score = 0.28, binary_score = 0.09;

/* What a search for zeros alone may score below a full one, for being twice as fast. */
static const double zeros_allowance = 0.1;

struct Deflater {
    BytePairs pairs;
    RepeatFinder finder;
};

Deflater *deflater_new(void) {
    return allocate_zeroed(1, sizeof(Deflater));
}

/* One in each equal part, at uneven places, lest all fall in the same column of a matrix. */
static void place_samples(Span samples[SAMPLES], size_t length) {
    size_t part = (length - sizeof(uint64_t)) / SAMPLES;
    for (size_t i = 0; i < SAMPLES; i++) {
        size_t begin = i * part + (i * i + length) * 2654435761U % (part - SAMPLE_BYTES);
        samples[i] = (Span){begin, begin + SAMPLE_BYTES};
    }
}

/* A byte that no sample has may yet occur, so it gets about the least share that a code can. */
static void count_samples(uint32_t counts[BLOCK_SYMBOLS], const uint8_t *bytes,
                          const Span samples[SAMPLES]) {
    for (size_t symbol = 0; symbol < BLOCK_SYMBOLS; symbol++)
        counts[symbol] = symbol < END_OF_BLOCK;
    for (size_t i = 0; i < SAMPLES; i++)
        for (size_t at = samples[i].begin; at < samples[i].end; at++)
            counts[bytes[at]] += (1 << LONGEST_CODE) / (SAMPLES * SAMPLE_BYTES);
}

static bool put_blocks(BitWriter *writer, Deflater *deflater, const uint8_t *bytes, size_t length) {
    RepeatFinder *finder = &deflater->finder;
    if (length < LEAST_SAMPLED_BYTES)
        return repeats_put_blocks(writer, finder, SEARCH_ALL, bytes, length);
    Span samples[SAMPLES];
    uint32_t counts[BLOCK_SYMBOLS];
    HuffmanCodes codes;
    place_samples(samples, length);
    count_samples(counts, bytes, samples);
    huffman_fit(&codes, counts);
    bool binary = counts['\0'] > 1;
    double score = repeats_score(finder, SEARCH_ALL, &codes, bytes, samples, SAMPLES);
    /* The line above is a better source than the last zero, if a repeat can reach it. */
    if (length > FARTHEST_REPEAT && !memchr(bytes, '\n', FARTHEST_REPEAT)) {
        double zeros = repeats_score(finder, SEARCH_ZEROS, &codes, bytes, samples, SAMPLES);
        if (zeros > text_score && zeros + zeros_allowance > score)
            return repeats_put_blocks(writer, finder, SEARCH_ZEROS, bytes, length);
    }
    if (score > (binary ? binary_score : text_score))
        return repeats_put_blocks(writer, finder, SEARCH_ALL, bytes, length);
    return huffman_begin_block(writer, &codes, counts) &&
           literals_put(writer, &deflater->pairs, &codes, bytes, length) &&
           huffman_end_block(writer, &codes);
}

/* An empty stored block: its type, padding to a whole byte, the length 0 and its complement. */
static bool end_on_a_byte(BitWriter *writer) {
    if (!bits_reserve(writer, 3 + 7 + 32))
        return false;
    bits_put(writer, 0, 3);
    bits_put(writer, 0, (8 - writer->pending_count) % 8);
    bits_put(writer, 0xffff0000, 32);
    bits_settle(writer);
    return true;
}

bool deflate_append(Deflater *deflater, const void *bytes, size_t length, Buffer *packed) {
    BitWriter writer = bits_open(packed);
    return put_blocks(&writer, deflater, bytes, length) && end_on_a_byte(&writer);
}
