/* Every cell of every pair, with a column document in each vector lane. Columns are taken from
 * longest to shortest, and a lane is refilled when its document ends. See simd/strip.c for the
 * recurrence.
 *
 * With vectors, each strip gathers cosines for every distinct token in a chunk of rows, and the
 * longer the chunk, the more of its tokens repeat. A tile has few rows but may have many columns,
 * so it can pay to turn it over. All but the entry points then see the columns as their rows. */
#include "engine/lanes/lanes.h"

#include "base/memory.h"
#include "base/subnormals.h"
#include "engine/lanes/profile.h"

#include <stdio.h>
#include <string.h>

/* For lanes that end out of step. */
enum { SPARE_SHELVES = 8 };

/* For each lane. With fewer rows, halving their own square would only leave lanes idle. */
enum { FEWEST_HALVED_ROWS = 8 };

static bool suits(const Term *term) {
    return term->kind == TERM_GAPPED && term->max_gaps == NO_GAP_LIMIT;
}

/* A column that is finished, and where its lane of sums starts on the shelves. */
typedef struct {
    uint32_t rank, column, place;
} Finished;

typedef struct {
    Strip strip;
    Profile profile;
    size_t row_count;
    uint32_t *row_ends, *row_numbers; /* from the longest row to the shortest */
    Span *row_tokens;
    uint64_t *order, *spare;
    size_t column_stride; /* in the tile's values */

    /* A column of the tile has a cache miss in each row, so the strips' sums wait here. */
    double *shelves;
    size_t shelf_size, shelf_count, shelves_used;
    Finished *finished;
    size_t finished_count;
} TileScratch;

static size_t most_chunk_tokens(const Problem *problem, const Lanes *lanes) {
    size_t row_tokens = span_size(corpus_tokens(problem->term->corpus, problem->rows));
    return smaller(larger(lanes->chunk_tokens, problem->longest), row_tokens);
}

static void lay_out_tile(const Problem *problem, const Lanes *lanes, TileScratch *scratch,
                         Arena *arena) {
    enum { LINE = CACHE_LINE / sizeof(double) };
    size_t tokens = most_chunk_tokens(problem, lanes), lane_count = problem->vector->lanes;
    size_t rows = smaller(span_size(problem->rows), lanes->chunk_rows);
    size_t columns = smaller(span_size(problem->columns), lanes->chunk_columns);
    /* An odd number of cache lines, so that the shelves spread over the cache's sets. */
    *scratch = (TileScratch){.shelf_size = (divide_up(rows * lane_count, LINE) | 1) * LINE,
                             .shelf_count = columns / lane_count + SPARE_SHELVES,
                             .column_stride = 1};
    scratch->shelves = TAKE(arena, double, scratch->shelf_count * scratch->shelf_size);
    scratch->finished = TAKE(arena, Finished, columns);
    scratch->row_ends = TAKE(arena, uint32_t, rows);
    scratch->row_numbers = TAKE(arena, uint32_t, rows);
    scratch->row_tokens = TAKE(arena, Span, rows);
    scratch->order = TAKE(arena, uint64_t, larger(rows, columns));
    scratch->spare = TAKE(arena, uint64_t, larger(rows, columns));
    scratch->strip = lanes_lay_out_strip(problem, lanes, tokens, arena);
    profile_lay_out(&scratch->profile, problem, lanes->cosines, tokens, lanes->strip.line_size,
                    arena);
    scratch->strip.scattered = problem->term->soft;
    scratch->strip.row_ends = scratch->row_ends;
    scratch->strip.types = scratch->profile.types;
    scratch->strip.slots = scratch->profile.slots;
    scratch->strip.lines = scratch->profile.lines;
}

/* The column documents in the lanes, and those still to come. */
typedef struct {
    const uint64_t *order;
    size_t next, count;
    size_t ranks[MAX_LANES]; /* in `order` */
    size_t left[MAX_LANES];
    StripTokens tokens;
} LaneQueue;

static size_t most_left(const LaneQueue *queue, size_t lanes) {
    size_t most = 0;
    for (size_t lane = 0; lane < lanes; lane++)
        most = larger(most, queue->left[lane]);
    return most;
}

static void refill(LaneQueue *queue, const Term *term, Span columns, size_t lane) {
    while (!queue->left[lane] && queue->next < queue->count) {
        size_t rank = queue->next++;
        Span tokens = term->corpus->documents[columns.begin + queue->order[rank]].tokens;
        if (span_size(tokens) < term->lowest)
            continue;
        queue->ranks[lane] = rank;
        queue->left[lane] = span_size(tokens);
        queue->tokens.first[lane] = tokens.begin;
    }
}

/* Moves on to the next strip, and returns its width, which is 0 after the last. */
static size_t advance(LaneQueue *queue, const Problem *problem, Span columns, const Lanes *form,
                      Strip *strip) {
    size_t lanes = problem->vector->lanes, most = most_left(queue, lanes),
           widest = form->strip.width;
    for (size_t lane = 0; lane < lanes; lane++) {
        queue->tokens.first[lane] += queue->tokens.count[lane];
        strip->continues[lane] = queue->left[lane] ? -1 : 0;
        /* An idle lane waits for the others' last strip, which keeps short documents in step. */
        if (most == 0 || most > widest)
            refill(queue, problem->term, columns, lane);
    }
    most = most_left(queue, lanes);
    size_t width = most ? round_up(divide_up(most, divide_up(most, widest)), form->width_step) : 0;
    for (size_t lane = 0; lane < lanes; lane++) {
        queue->tokens.count[lane] = smaller(queue->left[lane], width);
        queue->left[lane] -= queue->tokens.count[lane];
    }
    strip->last = !most_left(queue, lanes);
    return queue->tokens.width = width;
}

/* Some columns of a chunk of rows. If they are those same documents, a column meets only the rows
 * that rank before it, and each sum goes to whichever of its two places is above the diagonal. */
typedef struct {
    Tile tile;
    bool halved;
} Patch;

static void empty_shelves(TileScratch *scratch, Patch patch, size_t lane_count, double weight) {
    const Finished *first = scratch->finished, *end = first + scratch->finished_count;
    for (size_t r = 0; r < scratch->row_count; r++) {
        const double *sums = scratch->shelves + r * lane_count;
        size_t row = scratch->row_numbers[r], stride = patch.tile.stride;
        double *values = patch.tile.values;
        for (const Finished *at = first; !patch.halved && at < end; at++)
            values[row * stride + at->column * scratch->column_stride] += weight * sums[at->place];
        for (const Finished *at = first; patch.halved && at < end; at++)
            if (r < at->rank)
                values[smaller(row, at->column) * stride + larger(row, at->column)] +=
                    weight * sums[at->place];
    }
    scratch->finished_count = scratch->shelves_used = 0;
}

/* If any column has ended, its sums stay on their shelf, and the other lanes move to the next.
 * For a subtotal, all are added to the tile, and begin again at zero. */
static void shelve(const LaneQueue *queue, TileScratch *scratch, Patch patch, size_t lane_count,
                   double weight, bool subtotal) {
    size_t before = scratch->finished_count, place = scratch->shelves_used * scratch->shelf_size;
    for (size_t lane = 0; lane < lane_count; lane++)
        if (queue->tokens.count[lane] && (subtotal || !queue->left[lane]))
            scratch->finished[scratch->finished_count++] =
                (Finished){(uint32_t)queue->ranks[lane], (uint32_t)queue->order[queue->ranks[lane]],
                           (uint32_t)(place + lane)};
    if (scratch->finished_count == before)
        return;
    if (++scratch->shelves_used == scratch->shelf_count || subtotal)
        empty_shelves(scratch, patch, lane_count, weight);
    scratch->strip.sums = scratch->shelves + scratch->shelves_used * scratch->shelf_size;
    size_t bytes = scratch->strip.row_count * lane_count * sizeof(double);
    if (subtotal)
        memset(scratch->strip.sums, 0, bytes);
    else if (!scratch->strip.last)
        memcpy(scratch->strip.sums, scratch->shelves + place, bytes);
}

/* Rows go by length too, so that the processor foresees where each ends. None is empty. */
static void set_rows(const Term *term, TileScratch *scratch, Tile chunk) {
    const uint64_t *order = scratch->order;
    Span *rows = scratch->row_tokens;
    size_t count = 0, tokens = 0;
    sort_by_length(term->corpus, chunk.rows, scratch->order, scratch->spare);
    for (; count < span_size(chunk.rows); count++) {
        rows[count] = term->corpus->documents[chunk.rows.begin + order[count]].tokens;
        if (span_size(rows[count]) < term->lowest)
            break;
        tokens += span_size(rows[count]);
        scratch->row_ends[count] = (uint32_t)tokens;
        scratch->row_numbers[count] = (uint32_t)order[count];
    }
    scratch->row_count = count;
    profile_set_rows(&scratch->profile, corpus_tokens(term->corpus, chunk.rows), rows, count);
}

static void add_patch(const Problem *problem, const Lanes *lanes, TileScratch *scratch,
                      Patch patch) {
    Strip *strip = &scratch->strip;
    Span columns = patch.tile.columns;
    size_t lane_count = problem->vector->lanes;
    LaneQueue queue = {.order = scratch->order, .count = span_size(columns)};
    sort_by_length(problem->term->corpus, columns, scratch->order, scratch->spare);
    strip->sums = scratch->shelves;
    for (size_t strips = 1; advance(&queue, problem, columns, lanes, strip); strips++) {
        strip->row_count = smaller(scratch->row_count, patch.halved ? queue.next : SIZE_MAX);
        lanes_next_strip(strip, lane_count, queue.tokens.width, queue.tokens.scales);
        strip->line_count = profile_set_strip(&scratch->profile, &queue.tokens);
        problem->vector->run_strip(strip);
        profile_clear_strip(&scratch->profile, &queue.tokens);
        shelve(&queue, scratch, patch, lane_count, lanes->weight, strips % STRIP_SUBTOTAL == 0);
    }
    empty_shelves(scratch, patch, lane_count, lanes->weight);
}

static Patch patch_from(const Problem *problem, const Lanes *lanes, Tile chunk,
                        size_t column_stride, size_t first) {
    size_t rows = span_size(chunk.rows),
           end = smaller(first + lanes->chunk_columns, chunk.columns.end);
    bool own = problem->triangle && first == chunk.rows.begin;
    bool halved =
        own && chunk.rows.end <= end && rows >= FEWEST_HALVED_ROWS * problem->vector->lanes;
    Span columns = {first + (own && !halved), halved ? chunk.rows.end : end};
    double *values = chunk.values + (columns.begin - chunk.columns.begin) * column_stride;
    return (Patch){{chunk.rows, columns, values, chunk.stride}, halved};
}

static void add_chunk(const Problem *problem, const Lanes *lanes, TileScratch *scratch,
                      Tile chunk) {
    set_rows(problem->term, scratch, chunk);
    for (size_t first = tile_first_column(problem, chunk);
         scratch->row_count && first < chunk.columns.end;) {
        Patch patch = patch_from(problem, lanes, chunk, scratch->column_stride, first);
        add_patch(problem, lanes, scratch, patch);
        first = patch.tile.columns.end;
    }
    profile_clear_rows(&scratch->profile);
}

static Problem as_streamed(const Problem *problem, const Lanes *lanes) {
    Problem streamed = *problem;
    if (lanes->turned) {
        streamed.rows = problem->columns;
        streamed.columns = problem->rows;
        streamed.triangle = false;
        problem_measure(&streamed);
    }
    return streamed;
}

static void add_tile(const Problem *problem, const void *shared, Tile tile, Arena arena) {
    const Lanes *lanes = shared;
    Problem streamed = as_streamed(problem, lanes);
    TileScratch scratch;
    lay_out_tile(&streamed, lanes, &scratch, &arena);
    if (lanes->turned) {
        Span columns = {smaller(tile_first_column(problem, tile), tile.columns.end),
                        tile.columns.end};
        scratch.column_stride = tile.stride;
        tile = (Tile){columns, tile.rows, tile.values + (columns.begin - tile.columns.begin), 1};
    }
    while (span_size(tile.rows)) {
        size_t parts = divide_up(span_size(tile.rows), lanes->chunk_rows);
        for (Tile part = take_rows(&tile, span_size(tile.rows) / parts); span_size(part.rows);)
            add_chunk(&streamed, lanes, &scratch,
                      take_chunk(problem->term->corpus, &part, lanes->chunk_tokens));
    }
}

static size_t tile_bytes(const Problem *problem, const Lanes *lanes) {
    Arena counter = {0};
    lay_out_tile(problem, lanes, &(TileScratch){0}, &counter);
    return counter.used;
}

/* In cycles: for a vector of cells in each form, or for each of its levels. */
#define PAIR_CELLS 1.3
#define SCALED_CELLS 0.3
#define SCALED_LEVEL 0.62
#define PLAIN_CELLS (-0.7)
#define PLAIN_LEVEL 2.1

/* The same for a column's symbol to enter a profile, for a cosine to be gathered into it, and for
 * one within a document, besides its products. */
#define PROFILED_SYMBOL 15.0
#define GATHERED_COSINE 3.0
#define OWN_COSINE 20.0

/* How many times as dear a cell is with summed orders, and in a self-kernel. */
#define SUMMED_SLOWING 1.2
#define OWN_SLOWING 2.5

/* The share of a chunk's tokens that are distinct is about their number to this power. */
#define DISTINCT_POWER (-0.2)

static double cell_seconds(const Problem *problem, const Strip *strip) {
    double order = (double)strip->order;
    double cycles = strip->form == STRIP_PAIR     ? PAIR_CELLS
                    : strip->form == STRIP_SCALED ? SCALED_LEVEL * order + SCALED_CELLS
                                                  : PLAIN_LEVEL * order + PLAIN_CELLS;
    return cycles * (strip->entering ? SUMMED_SLOWING : 1) * CYCLE / (double)problem->vector->lanes;
}

static void estimate_selves(const Problem *problem, const Lanes *lanes, Cost *cost) {
    const Term *term = problem->term;
    double longest = (double)problem->longest, count = (double)problem->vector->lanes;
    double own = problem_self_cells(problem), cells = fmax(own, longest * longest * count);
    cost->tile_seconds = OWN_SLOWING * cells * cell_seconds(problem, &lanes->strip);
    cost->scratch_bytes = lanes_selves_bytes(problem, lanes);
    /* Sorting many documents by length fills the lanes better. */
    cost->tile_rows = 4 * (size_t)MAX_LANES;
    for (size_t d = 0; d < term->factor_count; d++) {
        double dimension = (double)term->factors[d]->vectors.dimension;
        cost->tile_seconds +=
            dimension > 0 ? 2 * own * (dimension / count + OWN_COSINE) * CYCLE : 0;
    }
    snprintf(cost->reason, sizeof cost->reason, "%.3g cells", cells);
}

static bool estimate_tiles(const Problem *problem, const Lanes *lanes, Cost *cost, Error *error) {
    const Term *term = problem->term;
    const Problem streamed = as_streamed(problem, lanes);
    size_t scratch = tile_bytes(&streamed, lanes);
    CosinesCost cosines = {.pass_rows = span_size(problem->rows)};
    if (term->soft &&
        !cosines_estimate(&streamed, problem->memory - smaller(problem->memory, scratch), &cosines))
        return FAIL_MEMORY(error);
    double rows = (double)span_size(corpus_tokens(term->corpus, streamed.rows));
    double columns = (double)span_size(corpus_tokens(term->corpus, streamed.columns));
    double busiest =
        (double)(corpus_longest(term->corpus, streamed.columns) * problem->vector->lanes);
    double cells = rows * fmax(columns * problem_share(problem), busiest);
    double chunks =
        fmax(ceil(rows / (double)lanes->chunk_tokens),
             lanes->turned ? ceil((double)span_size(streamed.rows) / (double)lanes->chunk_rows)
                           : problem_bands(problem, smaller(cosines.pass_rows, MAX_TILE_ROWS)));
    double lookups = chunks * columns * problem_share(problem) * (double)term->factor_count;
    cost->open_seconds = cosines.seconds;
    cost->tile_seconds =
        cells * cell_seconds(problem, &lanes->strip) + lookups * PROFILED_SYMBOL * CYCLE;
    /* The shorter a chunk, the fewer of its tokens repeat and so share a line of cosines. */
    if (term->soft)
        cost->tile_seconds +=
            cells * GATHERED_COSINE * pow(fmax(rows / chunks, 1), DISTINCT_POWER) * CYCLE;
    cost->room_bytes += cosines.bytes;
    cost->scratch_bytes = scratch;
    cost->tile_rows = MAX_TILE_ROWS;
    cost->whole_rows = lanes->turned;
    if (cosines.pass_rows < span_size(streamed.rows)) {
        cost->pass_rows = cosines.pass_rows;
        cost->passes = (double)divide_up(span_size(streamed.rows), cosines.pass_rows);
    }
    double own_bytes = (double)(lanes_selves_bytes(problem, lanes) + 2 * (size_t)CACHE_LINE);
    if (term->soft && !term->twins && !cost->pass_rows &&
        span_equal(problem->rows, problem->columns) &&
        cost->room_bytes + own_bytes + (double)scratch <= (double)problem->memory) {
        cost->selves_seconds = problem_self_cells(problem) * OWN_COSINE * CYCLE;
        cost->room_bytes += own_bytes;
    }
    snprintf(cost->reason, sizeof cost->reason, "%.3g cells%s", cells,
             lanes->turned ? ", in turned tiles" : "");
    return true;
}

static bool estimate_way(const Problem *problem, bool turned, Cost *cost, Error *error) {
    Lanes lanes;
    lanes_choose_form(problem, turned, &lanes);
    *cost = (Cost){.room_bytes = sizeof lanes + 3 * (size_t)CACHE_LINE};
    if (problem_wants_selves(problem))
        estimate_selves(problem, &lanes, cost);
    else if (!estimate_tiles(problem, &lanes, cost, error))
        return false;
    /* Lines are found by 32-bit offsets. */
    if (cost->scratch_bytes / sizeof(double) > UINT32_MAX)
        cost->tile_seconds = INFINITY;
    return true;
}

/* Passes take only rows, so a table that is turned must fit whole, beside its larger scratch. */
static bool estimate(const Problem *problem, double rival_seconds, Cost *cost, Error *error) {
    (void)rival_seconds;
    if (!estimate_way(problem, false, cost, error))
        return false;
    if (!problem->term->soft || problem->term->twins || cost->pass_rows ||
        smaller(span_size(problem->rows), span_size(problem->columns)) <= MAX_TILE_ROWS)
        return true;
    Cost turned;
    if (!estimate_way(problem, true, &turned, error))
        return false;
    if (!turned.pass_rows && turned.tile_seconds < cost->tile_seconds &&
        turned.room_bytes + (double)turned.scratch_bytes <= (double)problem->memory)
        *cost = turned;
    return true;
}

/* A square's table has the cosines within each document too. */
static bool look_up_selves(const Problem *problem, const Lanes *lanes, double *selves,
                           Arena scratch) {
    bool ok = true;
    for (size_t d = 0; d < problem->term->factor_count; d++)
        ok &= cosines_are_whole(&lanes->cosines[d]);
    unsigned long mode = subnormals_flush();
    for (size_t row = problem->rows.begin; ok && row < problem->rows.end; row += MAX_TILE_ROWS)
        ok = lanes_add_selves(problem, lanes,
                              (Span){row, smaller(row + MAX_TILE_ROWS, problem->rows.end)},
                              selves + (row - problem->rows.begin), scratch);
    subnormals_restore(mode);
    return ok;
}

static bool open_lanes(Problem *problem, Opening *opening, Error *error) {
    Lanes *lanes = opening->shared = TAKE(&opening->room, Lanes, 1);
    lanes_choose_form(problem, opening->cost->whole_rows, lanes);
    if (!problem->term->soft || problem_wants_selves(problem))
        return true;
    if (opening->cost->pass_rows)
        problem_shorten(problem, opening->cost->pass_rows, opening->row_step);
    Arena scratch =
        arena_split(&opening->room, opening->selves ? lanes_selves_bytes(problem, lanes) : 0);
    Problem streamed = as_streamed(problem, lanes);
    if (!cosines_open(&streamed, opening, lanes->cosines, error))
        return false;
    if (opening->selves && !look_up_selves(problem, lanes, opening->selves, scratch))
        opening->selves = NULL;
    return true;
}

const Engine lanes_engine = {
    "lanes", ENGINE_PAIRWISE, suits, estimate, open_lanes, add_tile, lanes_add_selves,
};
