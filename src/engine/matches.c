/* The gapped kernel on matching cells only. A few rows are indexed by symbol, and each column
 * document streams past the index. See simd/tiers.c for the recurrence. */
#include "base/memory.h"
#include "engine/statistics.h"

#include <stdio.h>

/* A chunk of rows is as large as keeps its cells near the first-level cache. */
enum { CELL_BYTES = 64 << 10, FEWEST_CHUNK_TOKENS = 512, LONGEST_PERIOD = 512, TILE_ROWS = 96 };

typedef struct {
    double spread[MAX_TIERS * SPREAD_LINES * TIER_RADIX];
    double decay[];
} Powers;

static bool suits(const Term *term) {
    return term->kind == TERM_GAPPED && term->max_gaps == NO_GAP_LIMIT && !term->soft &&
           term->factor_count == 1 && scaling_period(term->lambda, LONGEST_PERIOD) >= 8;
}

static size_t tiers_for(size_t length) {
    size_t tiers = 2;
    while (length > (size_t)1 << (TIER_BITS * tiers))
        tiers++;
    return tiers;
}

static size_t decay_count(const Problem *problem) {
    return larger((size_t)1 << (TIER_BITS * (tiers_for(problem->longest) - 1)), LONGEST_PERIOD + 1);
}

static size_t powers_bytes(const Problem *problem) {
    return sizeof(Powers) + decay_count(problem) * sizeof(double);
}

static size_t chunk_tokens(const Term *term) {
    return larger(CELL_BYTES / sizeof(double) / larger(term->order - 1, 1), FEWEST_CHUNK_TOKENS);
}

typedef struct {
    Tiers tiers;
    Run *runs;
    uint32_t *matches;
    Symbol *symbols;
    uint64_t *order, *spare;
} MatchScratch;

static MatchScratch lay_out(const Problem *problem, const Powers *powers, Arena *arena) {
    const Term *term = problem->term;
    size_t tokens = larger(chunk_tokens(term), problem->longest),
           tiers = tiers_for(problem->longest);
    size_t rows = smaller(MAX_TILE_ROWS, tokens / term->lowest + 1);
    size_t nodes = tokens / (TIER_RADIX - 1) + 1 + rows * tiers;
    MatchScratch scratch = {
        .runs = TAKE_ZEROED(arena, Run, term->factors[0]->vocabulary.count),
        .matches = TAKE(arena, uint32_t, (tokens + 1) * (tiers + 2)),
        .symbols = TAKE(arena, Symbol, tokens),
        .order = TAKE(arena, uint64_t, MAX_TILE_ROWS),
        .spare = TAKE(arena, uint64_t, MAX_TILE_ROWS),
    };
    scratch.tiers = (Tiers){
        .order = term->order,
        .period = scaling_period(term->lambda, LONGEST_PERIOD),
        .lambda = term->lambda,
        .levels = term->levels,
        .symbol_weights = term->symbol_weights[0],
        .decay = powers ? powers->decay : NULL,
        .spread = powers ? powers->spread : NULL,
        .runs = scratch.runs,
        .matches = scratch.matches,
        .subtotals = TAKE_ZEROED(arena, double, MAX_TILE_ROWS),
        .totals = TAKE_ZEROED(arena, double, MAX_TILE_ROWS),
        .cells = arena_take(arena, nodes, (term->order - 1) * TIER_RADIX * sizeof(double)),
    };
    return scratch;
}

/* Indexes rows that are sorted from longest to shortest, and returns their number of tokens. */
static size_t index_rows(const Term *term, size_t first_row, const uint64_t *rows, size_t count,
                         MatchScratch *scratch) {
    const Symbol *symbols = term->factors[0]->symbols;
    size_t node_size = (term->order - 1) * TIER_RADIX, nodes = 0, tokens = 0;
    size_t longest = corpus_length(term->corpus, first_row + rows[0]), tiers = tiers_for(longest);
    Span spans[MAX_TILE_ROWS];
    uint32_t first_nodes[MAX_TILE_ROWS][MAX_TIERS];
    for (size_t row = 0; row < count; row++) {
        spans[row] = term->corpus->documents[first_row + rows[row]].tokens;
        for (size_t token = spans[row].begin; token < spans[row].end; token++)
            scratch->symbols[tokens++] = symbols[token];
        for (size_t t = 0; t < tiers; t++) {
            first_nodes[row][t] = (uint32_t)nodes;
            nodes += divide_up(span_size(spans[row]), (size_t)TIER_RADIX << (TIER_BITS * t));
        }
    }
    runs_place(scratch->runs, scratch->symbols, tokens);
    /* Later positions come first, so that the matches of one column token do not see each other.
     * Rows take turns, so that a match seldom waits for the one before it. */
    for (size_t position = longest; position--;)
        for (size_t row = 0; row < count && position < span_size(spans[row]); row++) {
            Run *run = &scratch->runs[symbols[spans[row].begin + position]];
            uint32_t *match = scratch->matches + run->end++ * (tiers + 2);
            for (size_t t = 0; t < tiers; t++) {
                size_t block = position >> (TIER_BITS * t);
                size_t node = first_nodes[row][t] + block / TIER_RADIX;
                match[t] = (uint32_t)(node * node_size + block % TIER_RADIX);
            }
            match[tiers] = (uint32_t)position;
            match[tiers + 1] = (uint32_t)row;
        }
    scratch->tiers.tiers = tiers;
    scratch->tiers.cell_count = nodes * node_size;
    scratch->tiers.row_count = count;
    return tokens;
}

static void add_chunk(const Problem *problem, MatchScratch *scratch, Tile tile,
                      const uint64_t *rows, size_t count) {
    const Term *term = problem->term;
    size_t tokens = index_rows(term, tile.rows.begin, rows, count, scratch);
    for (size_t column = tile.columns.begin; column < tile.columns.end; column++) {
        Span span = term->corpus->documents[column].tokens;
        problem->vector->run_tiers(&scratch->tiers, term->factors[0]->symbols + span.begin,
                                   span_size(span));
        for (size_t row = 0; row < count; row++) {
            tile.values[rows[row] * tile.stride + column - tile.columns.begin] +=
                scratch->tiers.totals[row];
            scratch->tiers.totals[row] = 0;
        }
    }
    runs_clear(scratch->runs, scratch->symbols, tokens);
}

static void add_rows(const Problem *problem, MatchScratch *scratch, Tile tile) {
    const Term *term = problem->term;
    size_t count = span_size(tile.rows), first = 0, tokens = 0;
    sort_by_length(term->corpus, tile.rows, scratch->order, scratch->spare);
    for (size_t next = 0; next <= count; next++) {
        size_t length =
            next < count ? corpus_length(term->corpus, tile.rows.begin + scratch->order[next]) : 0;
        bool last = length < term->lowest;
        if (next > first && (last || tokens + length > chunk_tokens(term))) {
            add_chunk(problem, scratch, tile, scratch->order + first, next - first);
            first = next;
            tokens = 0;
        }
        if (last)
            break;
        tokens += length;
    }
}

static void add_tile(const Problem *problem, const void *shared, Tile tile, Arena arena) {
    MatchScratch scratch = lay_out(problem, shared, &arena);
    add_rows(problem, &scratch, tile);
}

static bool add_selves(const Problem *problem, const void *shared, Span documents, double *selves,
                       Arena arena) {
    MatchScratch scratch = lay_out(problem, shared, &arena);
    for (size_t document = documents.begin; document < documents.end; document++)
        add_rows(problem, &scratch, self_tile(document, selves++));
    return true;
}

static bool estimate(const Problem *problem, double rival_seconds, Cost *cost, Error *error) {
    (void)rival_seconds;
    const Term *term = problem->term;
    Load load;
    if (!count_load(problem, IN_TOKENS, &load))
        return FAIL_MEMORY(error);
    Arena counter = {0};
    lay_out(problem, NULL, &counter);
    double levels = (double)term->order - 1, lanes = (double)problem->vector->lanes;
    double typical = problem_self_cells(problem) / fmax(load.row_tokens, 1);
    double tiers = (double)tiers_for((size_t)(1.3 * typical));
    double match = 5 + tiers * levels * (1 + 0.6 * TIER_RADIX / lanes);
    double chunks = fmax(ceil(load.row_tokens / (double)chunk_tokens(term)),
                         ceil((double)span_size(problem->rows) / TILE_ROWS));
    double rescalings = load.column_tokens / (double)scaling_period(term->lambda, LONGEST_PERIOD);
    double sweeps = ((double)span_size(problem->columns) + rescalings) * problem_share(problem);
    double cycles =
        load.matches * match + chunks * load.column_tokens * problem_share(problem) * 14 +
        sweeps * levels * (load.row_tokens + 16 * (double)span_size(problem->rows)) / lanes;
    if (problem_wants_selves(problem))
        cycles = load.matches * match + load.row_tokens * 60;
    *cost = (Cost){
        .tile_seconds = counter.used / sizeof(double) > UINT32_MAX ? INFINITY : cycles * CYCLE,
        .room_bytes = (double)(powers_bytes(problem) + 2 * (size_t)CACHE_LINE),
        .scratch_bytes = counter.used,
        .tile_rows = TILE_ROWS,
    };
    snprintf(cost->reason, sizeof cost->reason, "%.3g matching cells", load.matches);
    return true;
}

static bool open_powers(Problem *problem, Opening *opening, Error *error) {
    (void)error;
    double lambda = problem->term->lambda;
    size_t count = decay_count(problem);
    Powers *powers = opening->shared = arena_take(&opening->room, 1, powers_bytes(problem));
    for (size_t i = 0; i < count; i++)
        powers->decay[i] = pow(lambda, (double)i);
    double *out = powers->spread;
    for (int t = 0; t < MAX_TIERS; t++)
        for (int line = 0; line < SPREAD_LINES; line++) {
            /* Beyond the fine tiers, a line is for the last position of its block. */
            double block = ldexp(1, TIER_BITS * t);
            double position = t < FINE_TIERS ? line : (line + 1) * block - 1;
            for (int later = 0; later < TIER_RADIX; later++)
                *out++ = later * block > position ? pow(lambda, later * block - position - 1) : 0;
        }
    return true;
}

const Engine matches_engine = {
    "matches", ENGINE_PAIRWISE, suits, estimate, open_powers, add_tile, add_selves,
};
