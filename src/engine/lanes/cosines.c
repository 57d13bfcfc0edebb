#include "engine/lanes/cosines.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/sort.h"

#include <string.h>

/* A task's lines: a multiple of every product's sides, whose vectors stay in the second-level
 * cache. */
enum { BLOCK = 96 };

/* In cycles, for a vector of products and for a cosine to be stored. */
#define PRODUCT_VECTOR 0.5
#define STORED_COSINE 4.0

/* Later passes of a triangle have fewer columns. A line that is not stored is so many times dearer,
 * as it is needed again for each token. */
#define TRIANGLE_PASS_SHARE 0.7
#define UNSTORED_SLOWING 8.0

/* A pass whose table is too large keeps at most this share of its rows for the next try. */
#define MOST_KEPT_ROWS 0.9

void cosines_with(const SymbolVectors *vectors, const VectorKernels *vector, uint32_t one,
                  const uint32_t *others, size_t count, double *cosines) {
    const double *units[MAX_STRIP_WIDTH] = {0};
    for (size_t k = 0; k < count; k++)
        units[k] = vectors->units + (others[k] == NO_SYMBOL ? 0 : others[k]) * vectors->dimension;
    if (one != NO_SYMBOL)
        vector->dots(cosines, vectors->units + one * vectors->dimension, units, count,
                     vectors->dimension);
    for (size_t k = 0; k < count; k++)
        if (one == NO_SYMBOL || others[k] == NO_SYMBOL || others[k] == one)
            cosines[k] = 0;
}

static VectorList lay_out_list(const Factor *factor, Arena *arena) {
    return (VectorList){TAKE(arena, uint32_t, factor->vocabulary.count),
                        TAKE(arena, uint32_t, factor->vectors.count), 0};
}

/* Until a symbol has a place, it has a bit there for each stretch of documents that holds it. */
static void make_list(VectorList *list, const Term *term, size_t d, Span documents,
                      size_t band_rows, uint64_t *keys) {
    enum { STRETCHES = 28, COMMON = 4 };
    const Factor *factor = term->factors[d];
    size_t stretch = round_up(span_size(documents) / STRETCHES + 1, band_rows);
    uint32_t *places = memset(list->places, 0, factor->vocabulary.count * sizeof *places);
    for (size_t i = 0; i < span_size(documents); i++) {
        Span tokens = term->corpus->documents[documents.begin + i].tokens;
        for (size_t token = tokens.begin; token < tokens.end; token++)
            places[factor->symbols[token]] |= 1U << i / stretch;
    }
    list->count = 0;
    for (Symbol symbol = 0; symbol < factor->vocabulary.count; symbol++) {
        uint64_t rarity = COMMON - smaller((size_t)__builtin_popcount(places[symbol]), COMMON);
        if (places[symbol] && factor->vectors.row_of[symbol] != NO_SYMBOL)
            keys[list->count++] = (rarity << STRETCHES | places[symbol]) << 32 | symbol;
        places[symbol] = NO_SYMBOL;
    }
    sort_keys(keys, keys + list->count, list->count);
    for (uint32_t place = 0; place < list->count; place++) {
        places[(Symbol)keys[place]] = place;
        list->vector_at[place] = factor->vectors.row_of[(Symbol)keys[place]];
    }
}

static void lay_out_lists(const Problem *problem, Cosines *by_factor, Arena *arena) {
    for (size_t d = 0; d < problem->term->factor_count; d++) {
        const Factor *factor = problem->term->factors[d];
        by_factor[d] = (Cosines){.vectors = &factor->vectors, .vector = problem->vector};
        if (!factor->vectors.dimension)
            continue;
        by_factor[d].rows = lay_out_list(factor, arena);
        by_factor[d].columns = lay_out_list(factor, arena);
        by_factor[d].keys = TAKE(arena, uint64_t, 2 * factor->vectors.count);
        by_factor[d].zeros = TAKE_ZEROED(arena, double, factor->vectors.count + MAX_LANES);
    }
}

static void list_columns(const Problem *problem, size_t band_rows, Cosines *by_factor) {
    const Term *term = problem->term;
    for (size_t d = 0; d < term->factor_count; d++)
        if (term->factors[d]->vectors.dimension)
            make_list(&by_factor[d].columns, term, d, problem->columns, band_rows,
                      by_factor[d].keys);
}

typedef struct {
    double values, cycles;
} TableSize;

/* The first so many vectors are the same on both sides, so that square of the table is symmetric.
 */
static size_t symmetric_side(const Cosines *cosines, size_t lines) {
    size_t side = 0, most = smaller(lines, cosines->rows.count);
    while (side < most && cosines->rows.vector_at[side] == cosines->columns.vector_at[side])
        side++;
    return side - side % BLOCK;
}

static size_t panel_values(const Cosines *cosines) {
    return round_up(cosines->rows.count, cosines->vector->product_width) *
           cosines->vectors->dimension;
}

static TableSize list_rows(const Problem *problem, Span rows, size_t band_rows,
                           Cosines *by_factor) {
    const Term *term = problem->term;
    TableSize size = {0, 0};
    for (size_t d = 0; d < term->factor_count; d++) {
        double dimension = (double)term->factors[d]->vectors.dimension;
        if (dimension == 0)
            continue;
        Cosines *cosines = &by_factor[d];
        make_list(&cosines->rows, term, d, rows, band_rows, cosines->keys);
        double lines = (double)cosines->columns.count, values = lines * (double)cosines->rows.count;
        double side = (double)symmetric_side(cosines, cosines->columns.count);
        double products = lines * (double)panel_values(cosines) - side * side / 2 * dimension;
        size.values += values + (double)panel_values(cosines);
        size.cycles +=
            PRODUCT_VECTOR * products / (double)problem->vector->lanes + STORED_COSINE * values;
    }
    return size;
}

/* The mean over a few runs of so many rows. */
static TableSize sample_tables(const Problem *problem, size_t rows, Cosines *by_factor) {
    enum { RUNS = 8 };
    size_t spare = span_size(problem->rows) - rows, runs = spare ? RUNS : 1;
    TableSize mean = {0, 0};
    for (size_t run = 0; run < runs; run++) {
        size_t first = problem->rows.begin + spare * run / runs;
        TableSize size = list_rows(problem, (Span){first, first + rows}, MAX_TILE_ROWS, by_factor);
        mean.values += size.values / (double)runs;
        mean.cycles += size.cycles / (double)runs;
    }
    return mean;
}

bool cosines_estimate(const Problem *problem, size_t memory, CosinesCost *cost) {
    Cosines by_factor[MAX_FACTORS];
    Arena arena = {0};
    lay_out_lists(problem, by_factor, &arena);
    size_t lists = arena.used + 6 * (size_t)CACHE_LINE * MAX_FACTORS,
           rows = span_size(problem->rows);
    if (!arena_open(&arena, lists))
        return false;
    lay_out_lists(problem, by_factor, &arena);
    list_columns(problem, MAX_TILE_ROWS, by_factor);
    double room = (double)(memory - smaller(memory, lists)) / sizeof(double);
    TableSize size = sample_tables(problem, rows, by_factor);
    bool whole = size.values <= room;
    while (size.values > room && rows > 1) {
        rows = larger((size_t)((double)rows * fmin(room / size.values, MOST_KEPT_ROWS)), 1);
        size = sample_tables(problem, rows, by_factor);
    }
    arena_close(&arena);
    double passes = (double)divide_up(span_size(problem->rows), rows);
    double share = passes > 1 && problem->triangle ? TRIANGLE_PASS_SHARE : 1;
    double unstored = fmax(1 - room / fmax(size.values, 1), 0);
    *cost = (CosinesCost){passes * share * size.cycles * (1 + UNSTORED_SLOWING * unstored) * CYCLE,
                          (double)lists + (whole ? size.values : room) * sizeof(double), rows};
    return true;
}

typedef struct {
    const Cosines *cosines;
    double *panels; /* the rows' vectors, product_width side by side */
    size_t side;
} CosineFill;

static void make_panels(const Cosines *cosines, double *panels) {
    size_t width = cosines->vector->product_width, dimension = cosines->vectors->dimension;
    for (size_t place = 0; place < round_up(cosines->rows.count, width); place++) {
        const double *unit =
            cosines->vectors->units +
            cosines->rows.vector_at[smaller(place, cosines->rows.count - 1)] * dimension;
        double *out = panels + (place - place % width) * dimension + place % width;
        for (size_t k = 0; k < dimension; k++)
            out[k * width] = unit[k];
    }
}

/* Each product brings its share of the next panel, which would stall the first of that one's. */
static void fetch_share(const double *panel, size_t size, size_t lines_done, size_t lines) {
    for (size_t at = size * lines_done / BLOCK; at < size * (lines_done + lines) / BLOCK;
         at += CACHE_LINE / sizeof(double))
        __builtin_prefetch(panel + at, 0, 2);
}

/* Fills the places of one panel in a block of lines, and their mirror image if asked. */
static void fill_panel(const CosineFill *filling, Span lines, size_t first, bool mirror) {
    const Cosines *cosines = filling->cosines;
    const VectorKernels *vector = cosines->vector;
    size_t width = vector->product_width, dimension = cosines->vectors->dimension;
    size_t places = cosines->rows.count;
    _Alignas(CACHE_LINE) double products[BLOCK * MAX_PRODUCT_WIDTH];
    for (size_t i = 0; i < span_size(lines); i += vector->product_rows) {
        const double *units[MAX_PRODUCT_ROWS];
        for (size_t r = 0; r < vector->product_rows; r++)
            units[r] =
                cosines->vectors->units +
                cosines->columns.vector_at[smaller(lines.begin + i + r, lines.end - 1)] * dimension;
        if (first + width < places)
            fetch_share(filling->panels + (first + width) * dimension, width * dimension, i,
                        vector->product_rows);
        vector->multiply(products + i * width, false, units, 1, filling->panels + first * dimension,
                         dimension);
    }
    for (size_t i = 0; i < span_size(lines); i++)
        memcpy(cosines->lines + (lines.begin + i) * places + first, products + i * width,
               smaller(width, places - first) * sizeof(double));
    if (mirror)
        vector->transpose(cosines->lines + first * places + lines.begin, places, products, width,
                          span_size(lines), width);
}

static bool fill_lines(void *context, size_t worker, size_t task, Error *error) {
    (void)worker, (void)error;
    const CosineFill *filling = context;
    const Cosines *cosines = filling->cosines;
    Span lines = {task * BLOCK, smaller((task + 1) * BLOCK, cosines->line_count)};
    size_t first = lines.begin < filling->side ? lines.begin : 0;
    for (; first < cosines->rows.count; first += cosines->vector->product_width)
        fill_panel(filling, lines, first, first >= lines.end && first < filling->side);
    return true;
}

static void clear_own_cosines(const Cosines *cosines, const Factor *factor) {
    for (size_t symbol = 0; symbol < factor->vocabulary.count; symbol++) {
        size_t line = cosines->columns.places[symbol], place = cosines->rows.places[symbol];
        if (line < cosines->line_count && place != NO_SYMBOL)
            cosines->lines[line * cosines->rows.count + place] = 0;
    }
}

bool cosines_open(const Problem *problem, const Opening *opening, Cosines *by_factor,
                  Error *error) {
    Arena room = opening->room;
    lay_out_lists(problem, by_factor, &room);
    list_columns(problem, opening->row_step, by_factor);
    list_rows(problem, problem->rows, opening->row_step, by_factor);
    for (size_t d = 0; d < problem->term->factor_count; d++) {
        Cosines *cosines = &by_factor[d];
        if (!cosines->rows.count || panel_values(cosines) > arena_left(&room) / sizeof(double))
            continue;
        CosineFill filling = {cosines, TAKE(&room, double, panel_values(cosines)), 0};
        size_t values = arena_left(&room) / sizeof(double);
        cosines->line_count = smaller(cosines->columns.count,
                                      (values - smaller(values, MAX_LANES)) / cosines->rows.count);
        cosines->lines = TAKE(&room, double, cosines->line_count * cosines->rows.count + MAX_LANES);
        prefer_huge_pages(cosines->lines,
                          cosines->line_count * cosines->rows.count * sizeof(double));
        filling.side = symmetric_side(cosines, cosines->line_count);
        make_panels(cosines, filling.panels);
        if (!parallel_for(opening->threads, divide_up(cosines->line_count, BLOCK), fill_lines,
                          &filling, error))
            return false;
        clear_own_cosines(cosines, problem->term->factors[d]);
    }
    return true;
}

void cosines_add_lacking(const Cosines *cosines, Symbol symbol, const SoftTypes *soft,
                         double weight, double *cells) {
    for (size_t first = 0; first < soft->count; first += MAX_STRIP_WIDTH) {
        const SoftType *types = soft->types + first;
        size_t count = smaller(soft->count - first, MAX_STRIP_WIDTH);
        uint32_t others[MAX_STRIP_WIDTH];
        double found[MAX_STRIP_WIDTH];
        for (size_t k = 0; k < count; k++)
            others[k] = cosines->rows.vector_at[types[k].place];
        cosines_with(cosines->vectors, cosines->vector, cosines->vectors->row_of[symbol], others,
                     count, found);
        for (size_t k = 0; k < count; k++)
            cells[types[k].slot] += weight * types[k].scale * found[k];
    }
}
