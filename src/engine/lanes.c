/* Every cell of every pair, with a column document in each vector lane. Columns are taken from
 * longest to shortest, and a lane is refilled when its document ends. See simd/strip.c for the
 * recurrence. */
#include "base/memory.h"
#include "engine/profile.h"
#include "kernel/reference.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A chunk of rows is as large as keeps its edges in the second-level cache. */
enum { EDGE_BYTES = 512 << 10, FEWEST_CHUNK_TOKENS = 256, MOST_CHUNK_TOKENS = 8192 };
enum { POWERS = MAX_SCALED_PERIOD + 2 * MAX_STRIP_WIDTH };

typedef struct {
    Strip strip; /* with only the form and its constants set */
    size_t chunk_tokens;
    double weight; /* of the sums */
    double up[POWERS], down[POWERS], scales[MAX_STRIP_WIDTH];
    Cosines cosines[MAX_FACTORS];
} Lanes;

static bool suits(const Term *term) {
    return term->kind == TERM_GAPPED && term->max_gaps == NO_GAP_LIMIT;
}

static void choose_form(const Problem *problem, Lanes *lanes) {
    const Term *term = problem->term;
    size_t period = scaling_period(term->lambda, POWERS);
    bool scaled = term->lowest == term->order && term->order >= 2 &&
                  term->order <= MAX_SCALED_ORDER && period >= 2 * MAX_STRIP_WIDTH;
    StripForm form = !scaled ? STRIP_PLAIN : term->order == 2 ? STRIP_PAIR : STRIP_SCALED;
    size_t edge_bytes = larger(term->order - 1, 1) * problem->vector->lanes * sizeof(double);
    *lanes = (Lanes){
        .strip = {.form = form,
                  .order = term->order,
                  .width = problem->vector->strip_width(form, term->order),
                  .lambda = term->lambda,
                  .levels = term->levels,
                  .up = lanes->up,
                  .down = lanes->down,
                  .period = scaled ? period - MAX_STRIP_WIDTH : 0},
        .chunk_tokens =
            smaller(larger(EDGE_BYTES / edge_bytes, FEWEST_CHUNK_TOKENS), MOST_CHUNK_TOKENS),
        .weight = scaled ? term->levels[term->order] : 1,
    };
    for (size_t i = 0; scaled && i < POWERS; i++) {
        lanes->up[i] = pow(term->lambda, -(double)i);
        lanes->down[i] = pow(term->lambda, (double)i);
    }
    for (size_t t = 0; t < MAX_STRIP_WIDTH; t++)
        lanes->scales[t] = !scaled ? 1 : lanes->up[form == STRIP_PAIR ? t : 2];
}

static Strip lay_out_strip(const Problem *problem, const Lanes *lanes, size_t tokens,
                           Arena *arena) {
    size_t count = problem->vector->lanes;
    Strip strip = lanes->strip;
    strip.edges = arena_take(arena, tokens, (strip.order - 1) * count * sizeof(double));
    strip.sums = TAKE(arena, double, MAX_TILE_ROWS *count);
    strip.columns = TAKE(arena, double, strip.order *MAX_STRIP_WIDTH *count);
    return strip;
}

typedef struct {
    Strip strip;
    Profile profile;
    uint32_t *row_ends;
    uint64_t *order, *spare;
} TileScratch;

static size_t most_chunk_tokens(const Problem *problem, const Lanes *lanes) {
    size_t row_tokens = span_size(corpus_tokens(problem->term->corpus, problem->rows));
    return smaller(larger(lanes->chunk_tokens, problem->longest), row_tokens);
}

static void lay_out_tile(const Problem *problem, const Lanes *lanes, size_t columns,
                         TileScratch *scratch, Arena *arena) {
    size_t tokens = most_chunk_tokens(problem, lanes);
    scratch->row_ends = TAKE(arena, uint32_t, MAX_TILE_ROWS);
    scratch->order = TAKE(arena, uint64_t, columns);
    scratch->spare = TAKE(arena, uint64_t, columns);
    scratch->strip = lay_out_strip(problem, lanes, tokens, arena);
    profile_lay_out(&scratch->profile, problem->term, tokens, problem->vector->lanes,
                    lanes->strip.width, arena);
    scratch->profile.cosines = lanes->cosines;
    scratch->strip.row_ends = scratch->row_ends;
    scratch->strip.types = scratch->profile.types;
    scratch->strip.slots = scratch->profile.slots;
    scratch->strip.lines = scratch->profile.lines;
}

/* The column documents in the lanes, and those still to come. */
typedef struct {
    const uint64_t *order;
    size_t next, count;
    size_t first_wanted;
    size_t documents[MAX_LANES], left[MAX_LANES];
    StripTokens tokens;
} Feed;

static size_t most_left(const Feed *feed, size_t lanes) {
    size_t most = 0;
    for (size_t lane = 0; lane < lanes; lane++)
        most = larger(most, feed->left[lane]);
    return most;
}

static void refill(Feed *feed, const Term *term, Span columns, size_t lane) {
    while (!feed->left[lane] && feed->next < feed->count) {
        size_t document = columns.begin + feed->order[feed->next++];
        Span tokens = term->corpus->documents[document].tokens;
        if (document < feed->first_wanted || span_size(tokens) < term->lowest)
            continue;
        feed->documents[lane] = document;
        feed->left[lane] = span_size(tokens);
        feed->tokens.first[lane] = tokens.begin;
    }
}

/* Moves on to the next strip, and returns its width, which is 0 after the last. */
static size_t advance(Feed *feed, const Problem *problem, Span columns, size_t widest,
                      Strip *strip) {
    size_t lanes = problem->vector->lanes, most = most_left(feed, lanes);
    for (size_t lane = 0; lane < lanes; lane++) {
        feed->tokens.first[lane] += feed->tokens.count[lane];
        strip->continues[lane] = feed->left[lane] ? -1 : 0;
        /* An idle lane waits for the others' last strip, which keeps short documents in step. */
        if (most == 0 || most > widest)
            refill(feed, problem->term, columns, lane);
    }
    most = most_left(feed, lanes);
    size_t width = most ? divide_up(most, divide_up(most, widest)) : 0;
    for (size_t lane = 0; lane < lanes; lane++) {
        feed->tokens.count[lane] = smaller(feed->left[lane], width);
        feed->left[lane] -= feed->tokens.count[lane];
    }
    return width;
}

static void add_ended(const Feed *feed, const Lanes *lanes, const Strip *strip, size_t lane_count,
                      Tile chunk) {
    size_t ended[MAX_LANES], places[MAX_LANES], count = 0;
    for (size_t lane = 0; lane < lane_count; lane++)
        if (feed->tokens.count[lane] && !feed->left[lane]) {
            ended[count] = lane;
            places[count++] = feed->documents[lane] - chunk.columns.begin;
        }
    for (size_t row = 0; count && row < strip->row_count; row++)
        for (size_t i = 0; i < count; i++)
            chunk.values[row * chunk.stride + places[i]] +=
                lanes->weight * strip->sums[row * lane_count + ended[i]];
}

static void add_chunk(const Problem *problem, const Lanes *lanes, TileScratch *scratch,
                      Tile chunk) {
    const Corpus *corpus = problem->term->corpus;
    Span tokens = corpus_tokens(corpus, chunk.rows);
    Strip *strip = &scratch->strip;
    strip->row_count = span_size(chunk.rows);
    for (size_t row = 0; row < strip->row_count; row++)
        scratch->row_ends[row] =
            (uint32_t)(corpus->documents[chunk.rows.begin + row].tokens.end - tokens.begin);
    profile_set_rows(&scratch->profile, tokens);
    Feed feed = {.order = scratch->order,
                 .count = span_size(chunk.columns),
                 .first_wanted = tile_first_column(problem, chunk),
                 .tokens.scales = lanes->scales};
    while ((strip->width = advance(&feed, problem, chunk.columns, lanes->strip.width, strip))) {
        profile_set_strip(&scratch->profile, &feed.tokens);
        problem->vector->run_strip(strip);
        profile_clear_strip(&scratch->profile, &feed.tokens);
        add_ended(&feed, lanes, strip, problem->vector->lanes, chunk);
    }
    profile_clear_rows(&scratch->profile);
}

static void add_tile(const Problem *problem, const void *shared, Tile tile, Arena arena) {
    const Lanes *lanes = shared;
    TileScratch scratch;
    lay_out_tile(problem, lanes, span_size(tile.columns), &scratch, &arena);
    sort_by_length(problem->term->corpus, tile.columns, scratch.order, scratch.spare);
    while (span_size(tile.rows))
        add_chunk(problem, lanes, &scratch,
                  take_chunk(problem->term->corpus, &tile, lanes->chunk_tokens));
}

/* For self-kernels each lane has its own row document too, so each row position has its own line.
 */
typedef struct {
    Strip strip;
    uint32_t *types, *slots;
    double *lines;
    double
        *symbols; /* [factor][position][lane]; past a document's end, NaN, which equals nothing */
    uint64_t *order, *spare;
    Span tokens[MAX_LANES];
    size_t length;
} SelfScratch;

static void lay_out_selves(const Problem *problem, const Lanes *lanes, size_t longest,
                           SelfScratch *scratch, Arena *arena) {
    size_t count = problem->vector->lanes;
    scratch->order = TAKE(arena, uint64_t, MAX_TILE_ROWS);
    scratch->spare = TAKE(arena, uint64_t, MAX_TILE_ROWS);
    scratch->strip = lay_out_strip(problem, lanes, longest, arena);
    scratch->strip.types = scratch->types = TAKE(arena, uint32_t, longest);
    scratch->strip.slots = scratch->slots = TAKE(arena, uint32_t, longest);
    scratch->strip.lines = scratch->lines =
        TAKE(arena, double, longest * lanes->strip.width * count);
    scratch->symbols = TAKE(arena, double, problem->term->factor_count *longest *count);
}

static void set_self_symbols(const Term *term, size_t lane_count, SelfScratch *scratch) {
    double *out = scratch->symbols;
    for (size_t d = 0; d < term->factor_count; d++)
        for (size_t i = 0; i < scratch->length; i++)
            for (size_t lane = 0; lane < lane_count; lane++) {
                size_t token = scratch->tokens[lane].begin + i;
                *out++ = token < scratch->tokens[lane].end
                             ? (double)term->factors[d]->symbols[token]
                             : NAN;
            }
}

static void add_self_cosines(const Problem *problem, const SelfScratch *scratch, size_t d,
                             size_t first, const double *weights, bool absolute) {
    const Factor *factor = problem->term->factors[d];
    size_t lane_count = problem->vector->lanes, width = scratch->strip.width;
    for (size_t lane = 0; lane < lane_count; lane++) {
        const Symbol *symbols = factor->symbols + scratch->tokens[lane].begin;
        size_t length = span_size(scratch->tokens[lane]);
        for (size_t i = 0; i < length; i++)
            for (size_t t = 0; t < width && first + t < length; t++) {
                double cosine =
                    cosine_of(&factor->vectors, problem->vector, symbols[i], symbols[first + t]);
                scratch->lines[scratch->slots[i] + t * lane_count + lane] +=
                    weights[t] * (absolute ? fabs(cosine) : cosine);
            }
    }
}

static void run_selves(const Problem *problem, const Lanes *lanes, SelfScratch *scratch,
                       bool absolute, double *values) {
    const Term *term = problem->term;
    size_t count = problem->vector->lanes, line_size = lanes->strip.width * count;
    uint32_t length = (uint32_t)scratch->length;
    Strip *strip = &scratch->strip;
    strip->row_count = 1;
    strip->row_ends = &length;
    for (size_t first = 0; first < length; first += strip->width) {
        strip->width = smaller(lanes->strip.width, length - first);
        memset(strip->continues, first ? -1 : 0, sizeof strip->continues);
        memset(scratch->lines, 0, length * line_size * sizeof(double));
        for (size_t d = 0; d < term->factor_count; d++) {
            const double *symbols = scratch->symbols + d * length * count;
            double weights[MAX_STRIP_WIDTH];
            for (size_t t = 0; t < MAX_STRIP_WIDTH; t++)
                weights[t] = term->weights[d] * lanes->scales[t];
            problem->vector->add_equal(scratch->lines, line_size, symbols, length,
                                       symbols + first * count, weights, strip->width);
            if (term->factors[d]->vectors.dimension)
                add_self_cosines(problem, scratch, d, first, weights, absolute);
        }
        problem->vector->run_strip(strip);
    }
    strip->row_ends = NULL;
    for (size_t lane = 0; length && lane < count; lane++)
        values[lane] = lanes->weight * strip->sums[lane];
}

static void add_selves(const Problem *problem, const void *shared, Span documents, double *selves,
                       Arena arena) {
    const Lanes *lanes = shared;
    const Corpus *corpus = problem->term->corpus;
    size_t count = problem->vector->lanes, longest = corpus_longest(corpus, documents);
    SelfScratch scratch;
    lay_out_selves(problem, lanes, longest, &scratch, &arena);
    sort_by_length(corpus, documents, scratch.order, scratch.spare);
    for (uint32_t i = 0; i < longest; i++) {
        scratch.types[i] = i;
        scratch.slots[i] = (uint32_t)(i * lanes->strip.width * count);
    }
    for (size_t first = 0; first < span_size(documents); first += count) {
        const uint64_t *group = scratch.order + first;
        size_t used = smaller(count, span_size(documents) - first);
        double values[MAX_LANES] = {0}, absolutes[MAX_LANES] = {0};
        for (size_t lane = 0; lane < MAX_LANES; lane++)
            scratch.tokens[lane] =
                lane < used ? corpus->documents[documents.begin + group[lane]].tokens : (Span){0};
        scratch.length = span_size(scratch.tokens[0]);
        set_self_symbols(problem->term, count, &scratch);
        run_selves(problem, lanes, &scratch, false, values);
        if (problem->term->soft)
            run_selves(problem, lanes, &scratch, true, absolutes);
        for (size_t lane = 0; lane < used; lane++) {
            bool residue = values[lane] < RESIDUE_SHARE * absolutes[lane];
            selves[group[lane]] += !isfinite(absolutes[lane]) ? NAN : residue ? 0 : values[lane];
        }
    }
}

static size_t cosine_memory(const Problem *problem) {
    return problem->memory / 2 / problem->term->factor_count;
}

static double cell_seconds(const Problem *problem, const Strip *strip) {
    double order = (double)strip->order;
    double cycles = strip->form == STRIP_PAIR     ? 1.3
                    : strip->form == STRIP_SCALED ? 0.62 * order + 0.3
                                                  : 1.7 * order - 0.7;
    return cycles * CYCLE / (double)problem->vector->lanes;
}

static bool estimate(const Problem *problem, double rival_seconds, Cost *cost, Error *error) {
    (void)rival_seconds, (void)error;
    const Term *term = problem->term;
    Lanes lanes;
    Arena tile = {0}, selves = {0};
    choose_form(problem, &lanes);
    lay_out_tile(problem, &lanes, span_size(problem->columns), &(TileScratch){0}, &tile);
    lay_out_selves(problem, &lanes, problem->longest, &(SelfScratch){0}, &selves);
    double rows = (double)span_size(corpus_tokens(term->corpus, problem->rows));
    double columns = (double)span_size(corpus_tokens(term->corpus, problem->columns));
    double busiest =
        (double)(corpus_longest(term->corpus, problem->columns) * problem->vector->lanes);
    double cells = rows * fmax(columns * problem_share(problem), busiest);
    double chunks = fmax(ceil(rows / (double)lanes.chunk_tokens),
                         ceil((double)span_size(problem->rows) / MAX_TILE_ROWS));
    double lookups = chunks * columns * problem_share(problem) * (double)term->factor_count;
    double cell = cell_seconds(problem, &lanes.strip), self_cells = problem_self_cells(problem);
    *cost = (Cost){.open_seconds = 2.5 * self_cells * cell,
                   .tile_seconds = cells * cell + lookups * 15 * CYCLE,
                   .shared_bytes = sizeof lanes,
                   .scratch_bytes = larger(tile.used, selves.used),
                   .tile_rows = MAX_TILE_ROWS};
    for (size_t d = 0; d < term->factor_count; d++) {
        double dot = (double)term->factors[d]->vectors.dimension / (double)problem->vector->lanes;
        if (dot == 0)
            continue;
        size_t bytes;
        cosines_measure(problem, term->factors[d], cosine_memory(problem), lanes.cosines, &bytes);
        cost->shared_bytes += (double)bytes;
        cost->open_seconds +=
            ((double)bytes / sizeof(double) + 2 * self_cells) * (dot + 20) * CYCLE;
        cost->tile_seconds += cells * CYCLE;
    }
    /* Lines are found by 32-bit offsets. */
    if (cost->scratch_bytes / sizeof(double) > UINT32_MAX)
        cost->tile_seconds = INFINITY;
    snprintf(cost->reason, sizeof cost->reason, "%.3g cells", cells);
    return true;
}

static bool open_lanes(const Problem *problem, Allowance *allowance, void **shared, Error *error) {
    Lanes *lanes = *shared = allocate(1, sizeof *lanes);
    if (!lanes)
        return FAIL_MEMORY(error);
    choose_form(problem, lanes);
    for (size_t d = 0; d < problem->term->factor_count; d++) {
        const Factor *factor = problem->term->factors[d];
        if (factor->vectors.dimension &&
            !cosines_open(problem, factor, cosine_memory(problem), allowance->threads,
                          &lanes->cosines[d], error))
            return false;
    }
    return true;
}

static void close_lanes(void *shared) {
    Lanes *lanes = shared;
    for (size_t d = 0; d < MAX_FACTORS; d++)
        cosines_close(&lanes->cosines[d]);
    free(lanes);
}

const Engine lanes_engine = {
    "lanes", ENGINE_PAIRWISE, suits, estimate, open_lanes, close_lanes, add_tile, add_selves,
};
