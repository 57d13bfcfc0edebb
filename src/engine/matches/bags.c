/* Order 1 is a product of bags of words. A few columns are indexed by word, and each row's words
 * add their lists into its own stretch of the tile. Nothing is held between tiles. */
#include "base/memory.h"
#include "base/sum.h"
#include "engine/statistics.h"

#include <stdio.h>
#include <string.h>

enum { CHUNK_WORDS = 1 << 13, LIKELY_TILE_COLUMNS = 512 };

/* One running sum of a million words would drift past the error bound. */
enum { SUBTOTAL_WORDS = 1 << 13 };

/* In cycles: for a word that two documents share, a token that is indexed or that is looked up, and
 * each symbol of the vocabulary in each tile. */
#define SHARED_WORD 2.6
#define INDEXED_TOKEN 30.0
#define SOUGHT_TOKEN 30.0
#define CLEARED_SYMBOL 0.6

static bool suits(const Term *term) {
    return term->kind == TERM_GAPPED && term->order == 1 && term->factor_count == 1 && !term->soft;
}

typedef struct {
    uint32_t column, count;
} BagEntry;

typedef struct {
    size_t capacity, count;
    Symbol *symbols;
    BagEntry *listed, *entries; /* by column, and then by word */
    Run *runs;
    BagItem *bag;
    uint32_t *places;
    double *subtotals; /* by column */
} BagIndex;

static BagIndex lay_out(const Problem *problem, Span columns, Arena *arena) {
    const Term *term = problem->term;
    size_t longest = larger(problem->longest, corpus_longest(term->corpus, columns));
    size_t symbols = term->factors[0]->vocabulary.count, bag = smaller(symbols, longest);
    size_t capacity = larger(CHUNK_WORDS, bag);
    return (BagIndex){
        .capacity = capacity,
        .symbols = TAKE(arena, Symbol, capacity),
        .listed = TAKE(arena, BagEntry, capacity),
        .entries = TAKE(arena, BagEntry, capacity + 1),
        .runs = TAKE_ZEROED(arena, Run, symbols),
        .bag = TAKE(arena, BagItem, bag),
        .places = TAKE_ZEROED(arena, uint32_t, symbols),
        .subtotals = TAKE(arena, double, bag > SUBTOTAL_WORDS ? span_size(columns) : 0),
    };
}

static size_t gather(const Term *term, const BagIndex *index, size_t document) {
    Span tokens = term->corpus->documents[document].tokens;
    Window all = {tokens.begin, tokens.end, tokens.end};
    size_t size = bag_gather(term->factors[0]->symbols, all, index->bag, index->places);
    bag_forget(index->bag, size, index->places);
    return size;
}

/* Takes as many of the columns as fit, and returns their end. */
static size_t index_columns(const Term *term, BagIndex *index, Span columns) {
    size_t column = columns.begin;
    for (index->count = 0; column < columns.end; column++) {
        size_t size = gather(term, index, column);
        if (index->count + size > index->capacity)
            break;
        for (size_t i = 0; i < size; i++) {
            index->symbols[index->count] = index->bag[i].symbol;
            index->listed[index->count++] =
                (BagEntry){(uint32_t)(column - columns.begin), index->bag[i].all};
        }
    }
    runs_place(index->runs, index->symbols, index->count);
    for (size_t i = 0; i < index->count; i++)
        index->entries[index->runs[index->symbols[i]].end++] = index->listed[i];
    return column;
}

static double word_weight(const Term *term, BagItem word) {
    return term_level(term, 1) * term_symbol_weight(term, 0, word.symbol) * word.all;
}

static void add_words(const Term *term, const BagIndex *index, Span words, double *out) {
    for (size_t i = words.begin; i < words.end; i++) {
        Run run = index->runs[index->bag[i].symbol];
        double weight = word_weight(term, index->bag[i]);
        for (const BagEntry *at = index->entries + run.first; at < index->entries + run.end; at++)
            out[at->column] += weight * at->count;
    }
}

static void add_row(const Term *term, const BagIndex *index, size_t row, size_t columns,
                    double *out) {
    size_t size = gather(term, index, row);
    add_words(term, index, (Span){0, smaller(size, SUBTOTAL_WORDS)}, out);
    for (size_t first = SUBTOTAL_WORDS; first < size; first += SUBTOTAL_WORDS) {
        memset(index->subtotals, 0, columns * sizeof *index->subtotals);
        add_words(term, index, (Span){first, smaller(first + SUBTOTAL_WORDS, size)},
                  index->subtotals);
        for (size_t column = 0; column < columns; column++)
            out[column] += index->subtotals[column];
    }
}

static void add_tile(const Problem *problem, const void *shared, Tile tile, Arena arena) {
    (void)shared;
    const Term *term = problem->term;
    BagIndex index = lay_out(problem, tile.columns, &arena);
    for (size_t first = tile.columns.begin, end; first < tile.columns.end; first = end) {
        end = index_columns(term, &index, (Span){first, tile.columns.end});
        for (size_t r = 0; r < span_size(tile.rows); r++)
            add_row(term, &index, tile.rows.begin + r, end - first,
                    tile.values + r * tile.stride + (first - tile.columns.begin));
        runs_clear(index.runs, index.symbols, index.count);
    }
}

static bool add_selves(const Problem *problem, const void *shared, Span documents, double *selves,
                       Arena arena) {
    (void)shared;
    BagIndex index = lay_out(problem, (Span){0, 0}, &arena);
    for (size_t document = documents.begin; document < documents.end; document++, selves++) {
        double lost = 0;
        for (size_t i = 0, size = gather(problem->term, &index, document); i < size; i++)
            *selves = sum_carefully(
                *selves, word_weight(problem->term, index.bag[i]) * index.bag[i].all, &lost);
    }
    return true;
}

static bool estimate(const Problem *problem, double rival_seconds, Cost *cost, Error *error) {
    (void)rival_seconds;
    const Term *term = problem->term;
    Load load;
    if (!count_load(problem, IN_DOCUMENTS, &load))
        return FAIL_MEMORY(error);
    Arena counter = {0};
    lay_out(problem, problem->columns, &counter);
    double bands = problem_bands(problem, MAX_TILE_ROWS);
    double across = ceil((double)span_size(problem->columns) / LIKELY_TILE_COLUMNS);
    double chunks = fmax(across, load.column_tokens / CHUNK_WORDS);
    double cleared = (double)term->factors[0]->vocabulary.count * CLEARED_SYMBOL;
    double cycles =
        load.matches * SHARED_WORD +
        problem_share(problem) * (bands * (load.column_tokens * INDEXED_TOKEN + across * cleared) +
                                  chunks * load.row_tokens * SOUGHT_TOKEN);
    if (problem_wants_selves(problem))
        cycles = load.row_tokens * SOUGHT_TOKEN / 2 + bands * cleared;
    *cost = (Cost){
        .tile_seconds = cycles * CYCLE, .scratch_bytes = counter.used, .tile_rows = MAX_TILE_ROWS};
    snprintf(cost->reason, sizeof cost->reason, "%.3g shared words", load.matches);
    return true;
}

const Engine bags_engine = {
    "bags", ENGINE_PAIRWISE, suits, estimate, NULL, add_tile, add_selves,
};
