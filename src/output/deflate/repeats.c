/* A greedy search with one candidate for each place. */
#include "output/deflate/repeats.h"

#include "base/memory.h"

/* A digit costs under 4 bits, so shorter repeats would cost more than they save. */
enum { SHORTEST_REPEAT = 6, LONGEST_REPEAT = 258, WORD_BYTES = 8 };

/* A step holds a head, which is a byte or REPEAT_HEADS + the length - 3, then the distance's
 * symbol, and then its extra bits. */
enum { REPEAT_HEADS = 256, HEAD_BITS = 9, HEADS = 1 << HEAD_BITS };
enum { DISTANCE_BITS = 5, NO_DISTANCE = BLOCK_SYMBOLS - FIRST_DISTANCE };
enum { EXTRA_SHIFT = HEAD_BITS + DISTANCE_BITS, MOST_STEP_BITS = 2 * LONGEST_CODE + 5 + 13 };

static inline uint64_t word_at(const uint8_t *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static inline uint64_t key_at(const uint8_t *bytes) {
    return word_at(bytes) << 8 * (WORD_BYTES - SHORTEST_REPEAT);
}

static inline uint16_t *latest_place(RepeatFinder *finder, const uint8_t *bytes) {
    return &finder->places[key_at(bytes) * 0x9e3779b97f4a7c15U >> (64 - PLACE_HASH_BITS)];
}

static inline void note_place(RepeatFinder *finder, const uint8_t *bytes, size_t at) {
    *latest_place(finder, bytes + at) = (uint16_t)at;
}

/* Notes this place, and returns the distance back to one that starts alike, or 0. Places start at 0
 * and ascend, so no distance reaches before the first byte. */
static inline size_t find_repeat(RepeatFinder *finder, const uint8_t *bytes, size_t at) {
    uint16_t *place = latest_place(finder, bytes + at);
    size_t distance = (uint16_t)(at - *place);
    *place = (uint16_t)at;
    return key_at(bytes + at - distance) == key_at(bytes + at) && distance <= FARTHEST_REPEAT
               ? distance
               : 0;
}

/* Like find_repeat, but with no table to wait for: ":0 123" repeats the zero before it. */
static inline size_t find_zero(size_t *last_zero, const uint8_t *bytes, size_t at) {
    if (memcmp(bytes + at, ":0 ", 3) != 0)
        return 0;
    size_t distance = at - *last_zero;
    *last_zero = at;
    return memcmp(bytes + at - distance, bytes + at, 4) == 0 && distance <= FARTHEST_REPEAT
               ? distance
               : 0;
}

/* Reads up to a word past `most` bytes. */
static inline size_t repeat_length(const uint8_t *bytes, size_t distance, size_t most) {
    for (size_t length = 0; length < most; length += WORD_BYTES) {
        uint64_t difference = word_at(bytes + length) ^ word_at(bytes + length - distance);
        if (difference)
            return smaller(length + (size_t)__builtin_ctzll(difference) / 8, most);
    }
    return most;
}

/* RFC 1951, 3.2.5: a length or a distance, counted from 0, is a symbol for its leading bits, and
 * then the rest. `kept` bits follow the highest into the symbol. */
typedef struct {
    uint32_t symbol, extra, extra_count;
} SplitNumber;

static inline SplitNumber split_number(uint32_t number, uint32_t kept) {
    uint32_t count = 31 - (uint32_t)__builtin_clz(number | 1U << kept) - kept;
    return (SplitNumber){(count << kept) + (number >> count), number & ((1U << count) - 1), count};
}

static inline SplitNumber split_distance(size_t distance) {
    return split_number((uint32_t)distance - 1, 1);
}

static SplitNumber split_head(uint32_t head) {
    if (head < REPEAT_HEADS)
        return (SplitNumber){.symbol = head};
    SplitNumber length = split_number(head - REPEAT_HEADS, 2);
    if (head == HEADS - 1)
        length = (SplitNumber){.symbol = length.symbol + 1};
    length.symbol += FIRST_LENGTH;
    return length;
}

static size_t spelled_bits(const HuffmanCodes *codes, const uint8_t *bytes, Span span) {
    size_t bits = 0;
    for (size_t at = span.begin; at < span.end; at++)
        bits += codes->lengths[bytes[at]];
    return bits;
}

static size_t score_sample(RepeatFinder *finder, RepeatSearch search, const HuffmanCodes *codes,
                           const uint8_t *bytes, Span sample) {
    enum { LEAST_SYMBOL_BITS = 2, LONG_REPEAT = 32 };
    size_t saved = 0;
    for (size_t at = sample.begin, covered = at, last_zero = at; at < sample.end;) {
        size_t distance = search == SEARCH_ZEROS ? find_zero(&last_zero, bytes, at)
                                                 : find_repeat(finder, bytes, at);
        if (!distance) {
            at++;
            continue;
        }
        Span repeat = {at, at + repeat_length(bytes + at, distance, sample.end - at)};
        while (repeat.begin > larger(covered, distance) &&
               bytes[repeat.begin - 1] == bytes[repeat.begin - 1 - distance])
            repeat.begin--;
        size_t cost = LEAST_SYMBOL_BITS + split_distance(distance).extra_count;
        saved += larger(spelled_bits(codes, bytes, repeat), cost) - cost;
        if (span_size(repeat) >= LONG_REPEAT)
            saved += spelled_bits(codes, bytes, repeat);
        covered = at = repeat.end;
    }
    return saved;
}

/* Far from a sample only some places are noted. That finds most of the repeats that matter, which
 * are long or frequent. */
double repeats_score(RepeatFinder *finder, RepeatSearch search, const HuffmanCodes *codes,
                     const uint8_t *bytes, const Span *samples, size_t sample_count) {
    enum { STRIDE = 13, NEAR_BYTES = 160 };
    size_t score = 0, spelled = 0;
    memset(finder->places, 0, sizeof finder->places);
    for (size_t i = 0, at = 0; i < sample_count; at = samples[i++].end) {
        size_t end = search == SEARCH_ALL ? samples[i].begin : 0;
        for (; at + NEAR_BYTES < end; at += STRIDE)
            note_place(finder, bytes, at);
        for (; at < end; at++)
            note_place(finder, bytes, at);
        score += score_sample(finder, search, codes, bytes, samples[i]);
        spelled += spelled_bits(codes, bytes, samples[i]);
    }
    return (double)score / (double)spelled;
}

typedef struct {
    size_t steps;
    uint32_t heads[HEADS], symbols[BLOCK_SYMBOLS]; /* counts */
} BlockCounts;

/* Returns where the block ends. */
TEMPLATE size_t find_steps(RepeatFinder *finder, RepeatSearch search, const uint8_t *bytes,
                           size_t at, size_t length, BlockCounts *counts) {
    size_t searched = length - smaller(length, WORD_BYTES), count = 0, last_zero = at;
    for (; at < length && count < BLOCK_STEPS; count++) {
        size_t distance = at + SHORTEST_REPEAT > searched ? 0
                          : search == SEARCH_ZEROS        ? find_zero(&last_zero, bytes, at)
                                                          : find_repeat(finder, bytes, at);
        if (!distance) {
            counts->heads[bytes[at]]++;
            finder->steps[count] = bytes[at++] | NO_DISTANCE << HEAD_BITS;
            continue;
        }
        size_t size = repeat_length(bytes + at, distance, smaller(searched - at, LONGEST_REPEAT));
        uint32_t head = REPEAT_HEADS + (uint32_t)size - 3;
        SplitNumber back = split_distance(distance);
        counts->heads[head]++;
        counts->symbols[FIRST_DISTANCE + back.symbol]++;
        finder->steps[count] = head | back.symbol << HEAD_BITS | back.extra << EXTRA_SHIFT;
        if (search == SEARCH_ALL)
            note_place(finder, bytes, at + 1);
        at += size;
    }
    counts->steps = count;
    for (uint32_t head = 0; head < HEADS; head++)
        counts->symbols[split_head(head).symbol] += counts->heads[head];
    return at;
}

/* Bytes and repeats are put alike, since a branch between them could not be predicted. */
static void put_steps(BitWriter *writer, const HuffmanCodes *codes, const uint32_t *steps,
                      size_t count) {
    struct {
        uint32_t bits;
        uint8_t length, with_extra;
    } heads[HEADS], distances[1 << DISTANCE_BITS] = {0};
    for (uint32_t head = 0; head < HEADS; head++) {
        SplitNumber split = split_head(head);
        heads[head].bits = codes->bits[split.symbol] | split.extra << codes->lengths[split.symbol];
        heads[head].with_extra = (uint8_t)(codes->lengths[split.symbol] + split.extra_count);
    }
    for (size_t symbol = 0; symbol < NO_DISTANCE; symbol++) {
        distances[symbol].bits = codes->bits[FIRST_DISTANCE + symbol];
        distances[symbol].length = codes->lengths[FIRST_DISTANCE + symbol];
        distances[symbol].with_extra =
            (uint8_t)(distances[symbol].length + larger(symbol / 2, 1) - 1);
    }
    BitWriter copy = *writer;
    for (size_t i = 0; i < count; i++) {
        size_t head = steps[i] % HEADS, back = (steps[i] >> HEAD_BITS) % (1 << DISTANCE_BITS);
        uint64_t tail = distances[back].bits | steps[i] >> EXTRA_SHIFT << distances[back].length;
        bits_put(&copy, heads[head].bits | tail << heads[head].with_extra,
                 heads[head].with_extra + distances[back].with_extra);
    }
    *writer = copy;
}

bool repeats_put_blocks(BitWriter *writer, RepeatFinder *finder, RepeatSearch search,
                        const uint8_t *bytes, size_t length) {
    memset(finder->places, 0, sizeof finder->places);
    for (size_t at = 0; at < length;) {
        BlockCounts counts = {0};
        HuffmanCodes codes;
        at = search == SEARCH_ZEROS ? find_steps(finder, SEARCH_ZEROS, bytes, at, length, &counts)
                                    : find_steps(finder, SEARCH_ALL, bytes, at, length, &counts);
        huffman_fit(&codes, counts.symbols);
        if (!huffman_begin_block(writer, &codes, counts.symbols) ||
            !bits_reserve(writer, counts.steps * MOST_STEP_BITS))
            return false;
        put_steps(writer, &codes, finder->steps, counts.steps);
        if (!huffman_end_block(writer, &codes))
            return false;
    }
    return true;
}
