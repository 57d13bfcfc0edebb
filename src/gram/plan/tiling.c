#include "gram/plan/tiling.h"

#include "base/memory.h"
#include "gram/plan/budget.h"
#include "kernel/reference/reference.h"

/* Enough tiles to keep many threads busy, each wide enough to pay for setting up its rows. */
enum {
    WANTED_TILES = 64,
    WANTED_BANDS = 20,
    NARROWEST_TILE = 128,
    WIDEST_TILE = 512,
    BAND_SHARE = 16
};

enum { LOOKAHEAD_BYTES = 2 << 20, LOOKAHEAD_BANDS = 16 }; /* for each thread */

/* A mirror holds a quarter of the matrix, and this much for its tables and partial squares. */
#define MIRROR_SLACK 1.05

static size_t most_rows_of(const Plan *plan, size_t width) {
    size_t fitting = plan->available / BAND_SHARE / (larger(width, 1) * sizeof(double));
    return larger(smaller(smaller(fitting, MAX_TILE_ROWS), span_size(plan->rows)), 1);
}

/* A band's rows are held whole, unless shortlists take their place. */
size_t tiling_most_rows(const Plan *plan) {
    size_t columns = span_size(plan->columns);
    return most_rows_of(plan, plan_shortlist_size(plan) ? smaller(columns, WIDEST_TILE) : columns);
}

static void cut_selves(Plan *plan) {
    size_t rows = divide_up(span_size(plan->rows), WANTED_TILES);
    for (size_t t = 0; t < plan->term_count; t++)
        rows = larger(rows, plan->terms[t].chosen.cost.tile_rows);
    plan->tiling.band_rows = smaller(rows, MAX_TILE_ROWS);
}

static void cut_entries(Plan *plan) {
    size_t rows = span_size(plan->rows), columns = span_size(plan->columns), best_rows = 1;
    size_t most_rows = tiling_most_rows(plan);
    bool whole_rows = false;
    for (size_t t = 0; t < plan->term_count; t++) {
        const Cost *cost = &plan->terms[t].chosen.cost;
        best_rows = larger(best_rows, cost->tile_rows);
        whole_rows |= cost->whole_rows;
        most_rows = cost->pass_rows ? smaller(most_rows, cost->pass_rows) : most_rows;
    }
    whole_rows &= rows >= WANTED_BANDS;
    most_rows = whole_rows ? smaller(most_rows, most_rows_of(plan, columns)) : most_rows;
    size_t wanted = whole_rows ? WANTED_BANDS : plan->mirrored ? 2 * WANTED_TILES : WANTED_TILES;
    size_t most_across = whole_rows ? 1 : smaller(larger(columns / NARROWEST_TILE, 1), wanted);
    size_t band_rows = smaller(larger(rows * most_across / wanted, 1), best_rows);
    band_rows = smaller(band_rows, most_rows);
    if (band_rows > MAX_LANES && band_rows < rows)
        band_rows -= band_rows % MAX_LANES;
    size_t across = smaller(divide_up(wanted, larger(divide_up(rows, band_rows), 1)), most_across);
    size_t width = whole_rows ? columns : smaller(divide_up(columns, across), WIDEST_TILE);
    plan->tiling.band_rows = band_rows;
    /* The mirror moves whole squares. */
    plan->tiling.tile_columns = plan->mirrored ? round_up(width, band_rows) : width;
}

/* Two documents have under length^(2 order) pairs of sets, and engines may scale by 2^500. */
static bool may_overflow(const Term *term, size_t longest) {
    double bits = (double)term->order *
                  (2 * log2((double)longest + 1) + (term->symbol_weights[0] ? 10 : 1)),
           heaviest = 1;
    for (size_t m = 1; term->levels && m <= term->order; m++)
        heaviest = fmax(heaviest, term->levels[m]);
    return bits + log2(heaviest) > 450;
}

/* Recomputing an overflow borrows the engines' scratch, and gets room at the cost of threads only
 * if it may be needed. */
static size_t reference_room(const Plan *plan) {
    size_t bytes = 0;
    for (size_t t = 0; t < plan->term_count; t++) {
        const Term *term = &plan->kernel->terms[t];
        size_t longest = corpus_longest(term->corpus, plan->rows);
        size_t share = plan->available / (may_overflow(term, longest) ? 4 : BAND_SHARE);
        bytes = larger(bytes, smaller(reference_bytes(term, longest), share));
    }
    return bytes;
}

static size_t scratch_bytes(const Plan *plan) {
    size_t bytes = reference_room(plan);
    for (size_t t = 0; t < plan->term_count; t++)
        bytes = larger(bytes, plan->terms[t].chosen.cost.scratch_bytes);
    size_t tiles = (size_t)(plan->kernel->part_count > 1) + (plan_shortlist_size(plan) > 0);
    size_t tile_bytes = plan->tiling.band_rows * plan->tiling.tile_columns * sizeof(double);
    return bytes + (span_size(plan->columns) ? tiles * (tile_bytes + 2 * (size_t)CACHE_LINE) : 0);
}

size_t tiling_lag(const Plan *plan, size_t threads) {
    size_t columns = span_size(plan->columns),
           across = divide_up(columns, plan->tiling.tile_columns);
    size_t fewest = divide_up(threads, plan->mirrored ? divide_up(across, 2) : across);
    /* One long document can hold up its band, so the others run far ahead if bands are small. */
    size_t cheap = LOOKAHEAD_BYTES / sizeof(double) / columns / plan->tiling.band_rows;
    return threads == 1 ? 0 : larger(fewest, threads * smaller(cheap, LOOKAHEAD_BANDS));
}

size_t tiling_ring(const Plan *plan, size_t threads) {
    size_t bands = divide_up(span_size(plan->rows), plan->tiling.band_rows);
    return smaller(threads == 1 ? 1 : tiling_lag(plan, threads) + 2, bands);
}

size_t tiling_mirror_squares(const Plan *plan, size_t threads) {
    if (!plan->mirrored)
        return 0;
    /* A square waits from when its own band begins until its mirror image's band is written. */
    size_t bands = divide_up(span_size(plan->columns), plan->tiling.band_rows);
    size_t side = bands + tiling_ring(plan, threads);
    return smaller(side * side / 4, bands * (bands - 1) / 2);
}

static double shortlist_bytes(const Plan *plan) {
    return (double)span_size(plan->rows) * (double)plan_shortlist_size(plan) *
           (sizeof(double) + sizeof(uint32_t));
}

double tiling_bytes(const Plan *plan, size_t threads) {
    if (!span_size(plan->columns))
        return (double)threads * (double)(plan->tiling.scratch_bytes + THREAD_BYTES);
    double rows = (double)plan->tiling.band_rows, columns = (double)span_size(plan->columns);
    double bands = plan->mirrored ? ceil(columns / rows) : 0;
    double values = (double)tiling_ring(plan, threads) * rows * (columns + MAX_LANES * 2) +
                    (double)tiling_mirror_squares(plan, threads) * (rows * rows + 1) +
                    bands * bands;
    size_t worker = plan->tiling.scratch_bytes + budget_worker_bytes(span_size(plan->columns));
    return (plan_shortlist_size(plan) ? shortlist_bytes(plan) : values * sizeof(double)) +
           (double)threads * (double)worker;
}

double tiling_reserve(const Plan *plan) {
    if (!span_size(plan->columns))
        return (double)(reference_room(plan) + THREAD_BYTES);
    size_t columns = span_size(plan->columns);
    double rows = (double)most_rows_of(plan, columns), side = (double)columns + 2 * rows;
    double bands = rows * (double)columns * (plan->kernel->part_count > 1 ? 2 : 1);
    double mirror = plan->mirrored && !plan->job->nearest ? MIRROR_SLACK * side * side / 4 : 0;
    return (bands + mirror) * sizeof(double) + shortlist_bytes(plan) +
           (double)(reference_room(plan) + budget_worker_bytes(span_size(plan->columns)));
}

bool tiling_fit(Plan *plan) {
    double room = (double)plan->available;
    for (size_t t = 0; t < plan->term_count; t++)
        room -= plan_term_bytes(&plan->terms[t]);
    if (span_size(plan->columns))
        cut_entries(plan);
    else
        cut_selves(plan);
    plan->tiling.scratch_bytes = scratch_bytes(plan);
    plan->tiling.threads = plan->job->threads;
    while (plan->tiling.threads > 1 && tiling_bytes(plan, plan->tiling.threads) > room)
        plan->tiling.threads--;
    return tiling_bytes(plan, plan->tiling.threads) <= room;
}
