/* The matrix as the product of explicit feature vectors. A pair costs one multiplication for each
 * feature that it shares, whatever the documents' lengths. */
#include "engine/index.h"

#include "base/memory.h"
#include "engine/census.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TILE_ROWS = 256, LISTS_AT_ONCE = 512 };

/* Genomes share millions of features, and one running sum of those would drift. */
enum { SUBTOTAL_LISTS = 1 << 15 };

static bool suits(const Term *term) {
    return !term->soft;
}

typedef struct {
    double *sums;
    size_t *cursors;
    double *subtotals;
} Scratch;

static Scratch lay_out(const Problem *problem, Arena *arena) {
    size_t width = PANEL_VECTORS * problem->vector->lanes;
    return (Scratch){arena_take(arena, MAX_TILE_ROWS, width * sizeof(double)),
                     TAKE(arena, size_t, MAX_TILE_ROWS),
                     TAKE(arena, double, span_size(problem->columns))};
}

static void add_dense(const Problem *problem, const Index *index, Tile tile, Scratch scratch) {
    size_t width = index->panel_width, count = index->dense_count;
    size_t begin = tile.columns.begin - problem->columns.begin,
           end = begin + span_size(tile.columns);
    const size_t *starts = index->use_starts + tile.rows.begin - problem->rows.begin;
    for (size_t first = begin - begin % width; first < end; first += width) {
        size_t from = larger(first, begin), to = smaller(first + width, end),
               rows = span_size(tile.rows);
        if (problem->triangle)
            rows = smaller(rows, problem->columns.begin + to - tile.rows.begin);
        problem->vector->multiply_panel(scratch.sums, index->panels + first * count, width * count,
                                        index->uses, starts, rows, scratch.cursors);
        problem->vector->add_block(tile.values + from - begin, tile.stride,
                                   scratch.sums + from - first, width, rows, to - from, 1);
    }
}

/* A row's lists lie in every segment. They are gathered, so that each can be fetched in good time.
 * Returns the first segment that is left, having stopped after about SUBTOTAL_LISTS lists. */
static const Segment *add_lists(const Problem *problem, const Segment *segment, size_t row,
                                Span columns, bool clip, double *out) {
    ListUse uses[LISTS_AT_ONCE];
    size_t count = 0;
    for (; segment && count < SUBTOTAL_LISTS; segment = segment->next) {
        __builtin_prefetch(segment->links + segment->row_starts[row + 1] +
                           CACHE_LINE / sizeof(Link));
        for (size_t i = segment->row_starts[row]; i < segment->row_starts[row + 1]; i++) {
            Link link = segment->links[i];
            Span list = {link.first, (size_t)link.first + link.count};
            if (clip)
                list = postings_within(segment->postings, list, columns);
            uses[count++ % LISTS_AT_ONCE] =
                (ListUse){link.value, segment->postings + list.begin, segment->postings + list.end};
            if (count % LISTS_AT_ONCE == 0)
                problem->vector->add_lists(out, columns.begin, uses, LISTS_AT_ONCE);
        }
    }
    problem->vector->add_lists(out, columns.begin, uses, count % LISTS_AT_ONCE);
    return segment;
}

static void add_sparse(const Problem *problem, const Index *index, Tile tile, double *subtotals) {
    Span columns = {tile.columns.begin - problem->columns.begin,
                    tile.columns.end - problem->columns.begin};
    size_t first_linked = problem->triangle ? tile.rows.begin : problem->columns.begin;
    bool clip = tile.columns.begin > first_linked || tile.columns.end < problem->columns.end;
    for (size_t r = 0; r < span_size(tile.rows); r++) {
        size_t row = tile.rows.begin - problem->rows.begin + r;
        double *out = tile.values + r * tile.stride;
        const Segment *rest = add_lists(problem, index->segments, row, columns, clip, out);
        while (rest) {
            memset(subtotals, 0, span_size(columns) * sizeof *subtotals);
            rest = add_lists(problem, rest, row, columns, clip, subtotals);
            problem->vector->add_block(out, 0, subtotals, 0, 1, span_size(columns), 1);
        }
    }
}

static void add_tile(const Problem *problem, const void *shared, Tile tile, Arena arena) {
    const Index *index = shared;
    Scratch scratch = lay_out(problem, &arena);
    if (index->dense_count)
        add_dense(problem, index, tile, scratch);
    add_sparse(problem, index, tile, scratch.subtotals);
}

static void add_selves(const Problem *problem, const void *shared, Span documents, double *selves,
                       Arena scratch) {
    (void)scratch;
    const Index *index = shared;
    for (size_t document = documents.begin; document < documents.end; document++)
        *selves++ += index->selves[problem_number(problem, document)];
}

/* The cycles for each pair of documents, and the features that would be dense. */
static double pair_cycles(const Problem *problem, const Census *census, double *dense_count) {
    double size = (double)census->sample_size, cycles = 0;
    double documents = (double)problem_document_count(problem);
    *dense_count = 0;
    if (census->sample_size < 2)
        return census->values / documents * 0.01;
    for (size_t count = 2; count <= census->sample_size; count++) {
        double share = (double)count / size, others = ((double)count - 1) / (size - 1);
        double sparse = share * others * SPARSE_PRODUCT;
        double dense = share * DENSE_PRODUCT / (double)problem->vector->lanes +
                       PANEL_VALUE / (double)span_size(problem->rows);
        cycles += census->in_documents[count] * fmin(sparse, dense);
        *dense_count += dense < sparse ? census->in_documents[count] : 0;
    }
    return cycles;
}

static bool estimate(const Problem *problem, double rival_seconds, Cost *cost, Error *error) {
    const double step_cycles = 28, family_cycles = 100, value_cycles = 30, link_cycles = 50;
    /* Sampling may cost a small share of the job that it might speed up. */
    double step_budget = fmin(0.04 * rival_seconds, 0.3) / (1.5 * step_cycles * CYCLE);
    Census census;
    Arena counter = {0};
    lay_out(problem, &counter);
    if (!census_take(problem, step_budget, &census, error))
        return false;
    double rows = (double)span_size(problem->rows), columns = (double)span_size(problem->columns);
    double documents = (double)problem_document_count(problem), dense_count;
    double pair = pair_cycles(problem, &census, &dense_count);
    /* A sample cannot tell how many features are one document's alone; in text, about half. */
    double kept = 0.6 * census.values, links = kept * rows / documents;
    *cost = (Cost){
        .open_seconds = ((census.steps + 2.5 * census.roots) * step_cycles +
                         census.families * family_cycles + kept * value_cycles) *
                        CYCLE,
        .tile_seconds =
            (rows * columns * problem_share(problem) * pair + links * link_cycles) * CYCLE,
        .shared_bytes =
            kept * sizeof(Posting) + links * sizeof(Link) + dense_count * columns * sizeof(double),
        .opening_bytes = index_opening_bytes(problem, census.roots),
        .uncertain = true,
        .scratch_bytes = counter.used,
        .tile_rows = TILE_ROWS,
        .whole_rows = true,
    };
    if (census.sample_size)
        snprintf(cost->reason, sizeof cost->reason,
                 "about %.3g features a document, in a sample of %zu", census.values / documents,
                 census.sample_size);
    else
        snprintf(cost->reason, sizeof cost->reason, "up to %.3g features a document",
                 fmin(census.values / documents, 1e300));
    return true;
}

static bool open_index(const Problem *problem, Allowance *allowance, void **shared, Error *error) {
    Index *index = *shared = allocate_zeroed(1, sizeof *index);
    if (!index)
        return FAIL_MEMORY(error);
    return index_build(problem, allowance, index, error) &&
           (allowance->exceeded || index_fill_panels(problem, allowance->threads, index, error));
}

static void close_index(void *shared) {
    index_clear(shared);
    free(shared);
}

const Engine index_engine = {
    "index", ENGINE_FEATURES, suits, estimate, open_index, close_index, add_tile, add_selves,
};
