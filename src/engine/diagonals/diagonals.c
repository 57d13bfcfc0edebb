/* Gapped k-mers and gkm by counting matches along diagonals. The columns, and their twins, are cut
 * into pieces of equal length, one for each bit of a vector, so that neither their number nor their
 * lengths leave bits idle. See simd/bit_counts.c for the recurrence. */
#include "base/memory.h"
#include "engine/diagonals/mask_selves.h"
#include "engine/statistics.h"

#include <stdio.h>
#include <string.h>

enum { WORD_BITS = 64, MOST_PIECES = MAX_LANES * WORD_BITS, MOST_LETTERS = 256, TILE_ROWS = 128 };

/* A piece's planes stay in the cache, and the pairs of its runs and a chunk's fit a tally. */
enum { MOST_PIECE_RUNS = 128, CHUNK_RUNS = 1024 };

/* In cycles. A vector of cells takes a step for each bit of its counts, and a tally for each
 * distance that any of its pairs is within. */
#define CELL_VECTOR 1.0
#define COUNT_BIT 0.9
#define TALLY 7.0
#define PLACED_TOKEN 4.0
#define TALLIED_PAIR 20.0
#define BEGUN_ROW 1000.0
#define PADDING 1.2        /* times the cells */
#define LEAST_DENSITY 0.01 /* of matches, that a cell is costed at */

static bool suits(const Term *term) {
    return term->kind == TERM_KMER && term->order <= MAX_KMER_LENGTH &&
           term->factors[0]->vocabulary.count <= MOST_LETTERS;
}

static size_t runs_of(const Term *term, size_t document) {
    size_t length = corpus_length(term->corpus, document);
    return length - smaller(length, term->order - 1);
}

typedef struct {
    const Problem *problem;
    BitBlock block;
    uint64_t *planes, *ends;
    uint32_t *row, *owners; /* by piece: its column in the tile */
    size_t piece_count;
    double gains[MAX_KMER_LENGTH];
} DiagonalScratch;

/* A last letter, which no piece has, stands for the symbols that match nothing. */
static DiagonalScratch lay_out(const Problem *problem, Arena *arena) {
    const Term *term = problem->term;
    size_t lanes = problem->vector->lanes, line = (MOST_PIECE_RUNS + term->order) * lanes;
    DiagonalScratch scratch = {
        .problem = problem,
        .planes = TAKE(arena, uint64_t, (term->factors[0]->vocabulary.count + 1) * line),
        .ends = TAKE(arena, uint64_t, line),
        .row = TAKE(arena, uint32_t, CHUNK_RUNS + term->order),
        .owners = TAKE(arena, uint32_t, MOST_PIECES),
    };
    scratch.block = (BitBlock){
        .length = term->order,
        .mismatches = term->mismatches,
        .planes = scratch.planes,
        .ends = scratch.ends,
        .row = scratch.row,
        .tallies = TAKE_ZEROED(arena, uint64_t, (term->mismatches + 1) * TALLY_PLANES * lanes),
    };
    double farther = 0;
    for (size_t k = 0; k <= term->mismatches; k++) {
        double weight = wide_to_double(term->distance_weights[term->mismatches - k]);
        scratch.gains[k] = term->levels[term->order] * (weight - farther);
        farther = weight;
    }
    return scratch;
}

static size_t count_blocks(const Problem *problem, Span columns, size_t piece_runs) {
    size_t pieces = 0;
    for (size_t column = columns.begin; column < columns.end; column++)
        pieces += divide_up(runs_of(problem->term, column), piece_runs);
    return divide_up(pieces * term_strands(problem->term), problem->vector->lanes * WORD_BITS);
}

/* The shortest pieces that need no more blocks than the longest would. */
static size_t choose_piece_runs(const Problem *problem, Span columns) {
    size_t blocks = count_blocks(problem, columns, MOST_PIECE_RUNS), low = 1,
           high = MOST_PIECE_RUNS;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (count_blocks(problem, columns, middle) <= blocks)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static size_t line_size(const DiagonalScratch *scratch) {
    return (scratch->block.positions + 1) * scratch->problem->vector->lanes;
}

static void start_block(DiagonalScratch *scratch) {
    size_t letters = scratch->problem->term->factors[0]->vocabulary.count + 1;
    memset(scratch->planes, 0, letters * line_size(scratch) * sizeof *scratch->planes);
    memset(scratch->ends, 0, line_size(scratch) * sizeof *scratch->ends);
    scratch->piece_count = 0;
}

static void add_piece(DiagonalScratch *scratch, Span tokens, size_t owner) {
    const Term *term = scratch->problem->term;
    const Symbol *symbols = term->factors[0]->symbols + tokens.begin;
    size_t lanes = scratch->problem->vector->lanes, line = line_size(scratch);
    size_t word = scratch->piece_count / WORD_BITS;
    uint64_t bit = (uint64_t)1 << scratch->piece_count % WORD_BITS;
    for (size_t i = 0; i < span_size(tokens); i++) {
        scratch->planes[symbols[i] * line + i * lanes + word] |= bit;
        scratch->ends[i * lanes + word] |= bit;
    }
    scratch->owners[scratch->piece_count++] = (uint32_t)owner;
}

/* Tally k counts the pairs within D - k mismatches, so it weighs what h gains there. */
static void take_tallies(const DiagonalScratch *scratch, double *out) {
    const Term *term = scratch->problem->term;
    size_t lanes = scratch->problem->vector->lanes;
    uint64_t *tally = scratch->block.tallies;
    for (size_t k = 0; k <= term->mismatches; k++) {
        double value = scratch->gains[k];
        for (size_t plane = 0; plane < TALLY_PLANES; plane++, value *= 2)
            for (size_t word = 0; word < lanes; word++, *tally++ = 0)
                for (uint64_t bits = *tally; bits; bits &= bits - 1)
                    out[scratch->owners[word * WORD_BITS + (size_t)__builtin_ctzll(bits)]] += value;
    }
}

static void add_row(DiagonalScratch *scratch, size_t row, double *out) {
    const Term *term = scratch->problem->term;
    const Factor *factor = term->factors[0];
    Span tokens = term->corpus->documents[row].tokens;
    size_t line = line_size(scratch);
    for (size_t first = tokens.begin; first + term->order <= tokens.end; first += CHUNK_RUNS) {
        size_t length = smaller(CHUNK_RUNS + term->order - 1, tokens.end - first);
        for (size_t i = 0; i < length; i++) {
            Symbol symbol = factor->symbols[first + i];
            bool matches = term_symbol_weight(term, 0, symbol) != 0;
            scratch->row[i] = (uint32_t)((matches ? symbol : factor->vocabulary.count) * line);
        }
        scratch->row[length] = 0;
        scratch->block.row_length = length;
        scratch->problem->vector->count_runs(&scratch->block);
        take_tallies(scratch, out);
    }
}

static void add_block(DiagonalScratch *scratch, Tile tile) {
    for (size_t r = 0; scratch->piece_count && r < span_size(tile.rows); r++)
        add_row(scratch, tile.rows.begin + r, tile.values + r * tile.stride);
}

static void add_rows(DiagonalScratch *scratch, Tile tile) {
    const Term *term = scratch->problem->term;
    size_t runs = choose_piece_runs(scratch->problem, tile.columns);
    scratch->block.positions = runs + term->order - 1;
    start_block(scratch);
    for (size_t i = 0; i < span_size(tile.columns) * term_strands(term); i++) {
        size_t owner = i / term_strands(term), twin = i % term_strands(term) * term->twins;
        Span tokens = term->corpus->documents[tile.columns.begin + owner + twin].tokens;
        for (size_t first = tokens.begin; first + term->order <= tokens.end; first += runs) {
            if (scratch->piece_count == scratch->problem->vector->lanes * WORD_BITS) {
                add_block(scratch, tile);
                start_block(scratch);
            }
            add_piece(scratch, (Span){first, smaller(first + scratch->block.positions, tokens.end)},
                      owner);
        }
    }
    add_block(scratch, tile);
}

static void add_tile(const Problem *problem, const void *shared, Tile tile, Arena arena) {
    (void)shared;
    DiagonalScratch scratch = lay_out(problem, &arena);
    add_rows(&scratch, tile);
}

/* The cycles for a vector of cells, if tokens match with this chance and independently. */
static double cell_cycles(const Problem *problem, double chance) {
    const Term *term = problem->term;
    double length = (double)term->order, bits = (double)(problem->vector->lanes * WORD_BITS);
    double cycles = CELL_VECTOR + COUNT_BIT * log2(fmax(length, 8)), exactly = pow(chance, length),
           within = 0;
    for (size_t d = 0; d <= term->mismatches; d++) {
        within += exactly;
        cycles += TALLY * -expm1(-bits * within);
        exactly *= (length - (double)d) / (double)(d + 1) * (1 - chance) / chance;
    }
    return cycles;
}

static double cell_vectors(const Problem *problem, double cells) {
    return PADDING * cells / (double)(problem->vector->lanes * WORD_BITS);
}

static bool prefers_masks(const Problem *problem, size_t length) {
    enum { SHORTEST_MASKED = 2048 };
    const double chance_of_bases = 0.25;
    double cells = (double)term_strands(problem->term) * (double)length * (double)length;
    return length >= SHORTEST_MASKED &&
           mask_self_cycles(problem, length) <
               cell_vectors(problem, cells) * cell_cycles(problem, chance_of_bases);
}

static bool add_selves(const Problem *problem, const void *shared, Span documents, double *selves,
                       Arena arena) {
    (void)shared;
    DiagonalScratch scratch = lay_out(problem, &arena);
    for (size_t document = documents.begin; document < documents.end; document++, selves++)
        if (prefers_masks(problem, corpus_length(problem->term->corpus, document)))
            *selves += mask_self(problem, document, arena);
        else
            add_rows(&scratch, self_tile(document, selves));
    return true;
}

static bool estimate(const Problem *problem, double rival_seconds, Cost *cost, Error *error) {
    (void)rival_seconds;
    const Term *term = problem->term;
    Load load;
    if (!count_load(problem, IN_TOKENS, &load))
        return FAIL_MEMORY(error);
    Arena counter = {0};
    lay_out(problem, &counter);
    bool selves = problem_wants_selves(problem);
    double strands = (double)term_strands(term), rows = (double)span_size(problem->rows);
    double cells =
        selves ? 0 : strands * load.row_tokens * load.column_tokens * problem_share(problem);
    double mask_cycles = 0, tokens = load.row_tokens;
    for (size_t row = problem->rows.begin; selves && row < problem->rows.end; row++) {
        size_t length = corpus_length(term->corpus, row);
        if (prefers_masks(problem, length)) {
            mask_cycles += mask_self_cycles(problem, length);
            tokens -= (double)length;
        } else
            cells += strands * (double)length * (double)length;
    }
    double vectors = cell_vectors(problem, cells) + tokens * (double)term->order;
    double placed = strands * (selves ? tokens * (double)term->order
                                      : load.column_tokens * problem_bands(problem, TILE_ROWS) *
                                            problem_share(problem));
    double cycles = vectors * cell_cycles(problem, fmin(fmax(load.density, LEAST_DENSITY), 1)) +
                    PLACED_TOKEN * placed + strands * TALLIED_PAIR * problem_pairs(problem) +
                    BEGUN_ROW * rows + mask_cycles;
    *cost = (Cost){.tile_seconds = cycles * CYCLE,
                   .scratch_bytes = counter.used + (mask_cycles > 0 ? mask_self_bytes(problem) : 0),
                   .tile_rows = selves ? 1 : TILE_ROWS};
    snprintf(cost->reason, sizeof cost->reason, "%.3g cells", cells);
    return true;
}

const Engine diagonals_engine = {
    "diagonals", ENGINE_PAIRWISE, suits, estimate, NULL, add_tile, add_selves,
};
