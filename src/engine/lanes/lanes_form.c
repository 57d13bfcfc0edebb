/* Which form of the recurrence the lanes engine uses, in what sizes, and at what scale. */
#include "engine/lanes/lanes.h"

#include "base/memory.h"

/* A chunk of rows is as large as keeps its edges in the second-level cache. */
enum { EDGE_BYTES = 512 << 10, FEWEST_CHUNK_TOKENS = 256, MOST_CHUNK_TOKENS = 8192 };
enum { SOFT_LINE_BYTES = 256, SCRATCH_SHARE = 32 };

/* Only the plain form keeps subtotals down a row, which would slow the others by some 3%. One sum
 * over this many tokens still keeps the error bound. */
enum { LONGEST_SCALED_ROW = 1 << 19 };

/* Beyond these, a chunk's lines and edges outgrow the last cache too. */
enum { TURNED_CHUNK_TOKENS = 1 << 16, TURNED_CHUNK_ROWS = 2048 };

/* With vectors each row token may take a line, which is written anew for each strip. They should
 * stay in the cache, and room is worth more to the cosines. */
static void shrink_soft_lines(const Problem *problem, Lanes *lanes) {
    size_t vector_bytes = problem->vector->lanes * sizeof(double);
    lanes->strip.width = smaller(lanes->strip.width, SOFT_LINE_BYTES / vector_bytes);
    size_t token_bytes = (lanes->strip.width + lanes->strip.order) * vector_bytes;
    size_t fitting = problem->memory / SCRATCH_SHARE / token_bytes;
    lanes->chunk_tokens = smaller(lanes->chunk_tokens, larger(fitting, FEWEST_CHUNK_TOKENS));
}

static void set_powers(const Term *term, Lanes *lanes) {
    for (size_t i = 0; i < POWERS; i++) {
        lanes->up[i] = pow(term->lambda, -(double)i);
        lanes->down[i] = pow(term->lambda, (double)i);
    }
    lanes->weight = term->levels[term->order];
    lanes->strip.singles = term->levels[1] / lanes->weight;
    for (size_t m = 2; m < term->order; m++) {
        for (size_t i = 0; i < POWERS; i++)
            lanes->entering[(m - 2) * POWERS + i] = term->levels[m] / lanes->weight * lanes->up[i];
        if (term->levels[m] != 0)
            lanes->strip.entering = lanes->entering;
    }
}

void lanes_choose_form(const Problem *problem, bool turned, Lanes *lanes) {
    const Term *term = problem->term;
    size_t period = scaling_period(term->lambda, 2 * (size_t)MAX_SCALED_PERIOD) / 2;
    size_t lane_count = problem->vector->lanes;
    size_t longest = turned ? corpus_longest(term->corpus, problem->columns) : problem->longest;
    bool scaled = term->order >= 2 && term->order <= MAX_SCALED_ORDER &&
                  period >= MAX_STRIP_WIDTH && levels_are_near(term) &&
                  longest <= LONGEST_SCALED_ROW;
    StripForm form = !scaled ? STRIP_PLAIN : term->order == 2 ? STRIP_PAIR : STRIP_SCALED;
    size_t edge_bytes = larger(term->order - 1, 1) * lane_count * sizeof(double);
    size_t cached =
        smaller(larger(EDGE_BYTES / edge_bytes, FEWEST_CHUNK_TOKENS), MOST_CHUNK_TOKENS);
    size_t rows = turned ? TURNED_CHUNK_ROWS : MAX_TILE_ROWS;
    size_t fitting_columns = problem->memory / SCRATCH_SHARE / (rows * sizeof(double));
    *lanes = (Lanes){
        .strip = {.form = form,
                  .order = term->order,
                  .width = problem->vector->strip_width(form, term->order),
                  .lambda = term->lambda,
                  .levels = term->levels,
                  .up = lanes->up,
                  .down = lanes->down,
                  .period = period},
        .turned = turned,
        .chunk_tokens = turned ? TURNED_CHUNK_TOKENS : cached,
        .chunk_rows = rows,
        .chunk_columns = smaller(larger(fitting_columns, FEWEST_CHUNK_COLUMNS),
                                 turned ? MAX_TILE_ROWS : MOST_CHUNK_COLUMNS),
        .weight = 1,
        .up = {1},
    };
    lanes->width_step = lanes->strip.width >= EVEN_WIDTHS_FROM ? 2 : 1;
    if (term->soft)
        shrink_soft_lines(problem, lanes);
    if (scaled)
        set_powers(term, lanes);
    lanes->strip.line_size = (lanes->strip.width + (lanes->strip.singles != 0)) * lane_count;
}

Strip lanes_lay_out_strip(const Problem *problem, const Lanes *lanes, size_t tokens, Arena *arena) {
    size_t vector_bytes = problem->vector->lanes * sizeof(double);
    Strip strip = lanes->strip;
    strip.edges = arena_take_filled(arena, tokens, (strip.order - 1) * vector_bytes, 0);
    strip.columns = arena_take(arena, strip.order * MAX_STRIP_WIDTH, vector_bytes);
    return strip;
}

void lanes_next_strip(Strip *strip, size_t lane_count, size_t width, double *scales) {
    bool continues = false;
    for (size_t lane = 0; lane < lane_count; lane++)
        continues |= strip->continues[lane] != 0;
    size_t earlier = strip->form == STRIP_SCALED ? strip->offset : 0;
    strip->offset = continues && strip->form != STRIP_PLAIN ? earlier + strip->width : 0;
    strip->width = width;
    if (strip->form == STRIP_SCALED && strip->offset + width > strip->period) {
        size_t count = strip->row_ends[strip->row_count - 1] * (strip->order - 1) * lane_count;
        const double unscale = strip->down[strip->offset];
        for (size_t i = 0; i < count; i++)
            strip->edges[i] *= unscale;
        strip->offset = 0;
    }
    for (size_t t = 0; t < width; t++)
        scales[t] = strip->up[strip_line_power(strip, t)];
}
