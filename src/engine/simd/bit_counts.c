/* The recurrence of kernel/reference_kmer.c, with a column in each bit of a vector. Along a
 * diagonal
 *
 *   m(i, j) = m(i - 1, j - 1) + [x_i = y_j] - [x_i-L = y_j-L]
 *
 * is held as a vector for each of its bits, with a bias that makes the top bit mean m >= L - D. The
 * lower bits then say by how much. A cell costs about 3 log2 L logical operations for hundreds of
 * pairs, however many masks there are. The few cells with a hit are tallied afterwards. */
#include "engine/simd/variant.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

typedef uint64_t Bits __attribute__((vector_size(sizeof(Vector))));

enum { MOST_BITS = 8, HELD_CELLS = 64, QUICK_PLANES = 5 };

TEMPLATE Bits load_bits(const uint64_t *from) {
    return (Bits)load(from);
}

TEMPLATE bool any_bit(Bits bits) {
#if defined(__AVX512F__)
    return _mm512_test_epi64_mask((__m512i)bits, (__m512i)bits) != 0;
#elif defined(__AVX2__)
    return !_mm256_testz_si256((__m256i)bits, (__m256i)bits);
#else
    return (bits[0] | bits[1]) != 0;
#endif
}

/* Cells whose hits have yet to be tallied. */
typedef struct {
    Bits hits[HELD_CELLS], excess[MOST_BITS - 1][HELD_CELLS + 1];
} Held;

static void carry_on(uint64_t *tally, Bits carry) {
    for (; any_bit(carry); tally += LANES) {
        Bits old = load_bits(tally);
        store(tally, (Vector)(old ^ carry));
        carry &= old;
    }
}

/* Adds the hits to a tally, and leaves those with an excess, less 1, for the next. `cells` has a
 * bit for each that has any, and the last cell's is the lowest. */
TEMPLATE uint64_t tally_hits(uint64_t *tally, Held *held, uint64_t cells, size_t count,
                             size_t excess_bits) {
    Bits low[QUICK_PLANES];
    UNROLL
    for (size_t b = 0; b < QUICK_PLANES; b++)
        low[b] = load_bits(tally + b * LANES);
    uint64_t left = 0;
    for (; cells; cells &= cells - 1) {
        size_t bit = (size_t)__builtin_ctzll(cells), cell = count - 1 - bit;
        Bits hits = held->hits[cell], carry = hits, borrow = hits;
        UNROLL
        for (size_t b = 0; b < QUICK_PLANES; b++) {
            low[b] ^= carry;
            carry &= ~low[b];
        }
        if (__builtin_expect(any_bit(carry), 0))
            carry_on(tally + (size_t)QUICK_PLANES * LANES, carry);
        UNROLL
        for (size_t b = 0; b < excess_bits; b++)
            borrow &= held->excess[b][cell] ^= borrow;
        held->hits[cell] = hits ^= borrow;
        left |= (uint64_t)any_bit(hits) << bit;
    }
    UNROLL
    for (size_t b = 0; b < QUICK_PLANES; b++)
        store(tally + b * LANES, (Vector)low[b]);
    return left;
}

TEMPLATE void tally_cells(uint64_t *tallies, Held *held, uint64_t cells, size_t count,
                          size_t excess_bits) {
    for (; cells; tallies += (size_t)TALLY_PLANES * LANES)
        cells = tally_hits(tallies, held, cells, count, excess_bits);
}

TEMPLATE void step(Bits *matches, Bits entering, Bits leaving, size_t bits) {
    Bits change = entering ^ leaving;
    UNROLL
    for (size_t b = 0; b < bits; b++) {
        Bits onward = change & (matches[b] ^ leaving);
        matches[b] ^= change;
        change = onward;
    }
}

TEMPLATE void run_diagonals(const BitBlock *shared, size_t bits, size_t excess_bits) {
    const BitBlock block = *shared;
    size_t length = block.length, count = 0;
    size_t bias = ((size_t)1 << (bits - 1)) - (length - block.mismatches);
    uint64_t cells = 0;
    Held held;
    for (size_t diagonal = length; diagonal + length <= block.row_length + block.positions;
         diagonal++) {
        size_t skipped = block.row_length - smaller(diagonal, block.row_length);
        size_t first = diagonal - smaller(diagonal, block.row_length);
        size_t size = smaller(block.row_length - skipped, block.positions - first);
        const uint32_t *row = block.row + skipped;
        const uint64_t *planes = block.planes + first * LANES, *ends = block.ends + first * LANES;
        Bits matches[MOST_BITS];
        UNROLL
        for (size_t b = 0; b < bits; b++)
            matches[b] = (Bits){0} - (bias >> b & 1);
        for (size_t t = 0; t < length; t++)
            step(matches, load_bits(planes + row[t] + t * LANES), (Bits){0}, bits);
        for (size_t t = length; t <= size;) {
            for (size_t stop = smaller(size + 1, t + HELD_CELLS - count); t < stop; t++, count++) {
                Bits hits = matches[bits - 1] & load_bits(ends + (t - 1) * LANES);
                Bits entering = load_bits(planes + row[t] + t * LANES);
                Bits leaving = load_bits(planes + row[t - length] + (t - length) * LANES);
                held.hits[count] = hits;
                UNROLL
                for (size_t b = 0; b < excess_bits; b++)
                    held.excess[b][count] = matches[b];
                cells = 2 * cells + any_bit(hits);
                step(matches, entering, leaving, bits);
            }
            if (count == HELD_CELLS) {
                tally_cells(block.tallies, &held, cells, count, excess_bits);
                cells = count = 0;
            }
        }
    }
    tally_cells(block.tallies, &held, cells, count, excess_bits);
}

void VARIANT(count_runs)(const BitBlock *block) {
    size_t most = larger(block->length - block->mismatches, block->mismatches + 1);
    bool few = block->mismatches < 4;
    if (most <= 8 && few)
        run_diagonals(block, 4, 2);
    else if (most <= 8)
        run_diagonals(block, 4, 3);
    else if (most <= 16 && few)
        run_diagonals(block, 5, 2);
    else if (most <= 16)
        run_diagonals(block, 5, 4);
    else if (most <= 32)
        run_diagonals(block, 6, 5);
    else
        run_diagonals(block, MOST_BITS, MOST_BITS - 1);
}
