#include "engine/cosines.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <string.h>

/* So many numbers of each vector in a panel stay in the first-level cache. */
enum { PANEL_DEPTH = 112 };

static double cosine_between(const SymbolVectors *vectors, const VectorKernels *vector, uint32_t a,
                             uint32_t b) {
    if (a == NO_SYMBOL || b == NO_SYMBOL || a == b)
        return 0;
    return vector->dot(vectors->units + a * vectors->dimension,
                       vectors->units + b * vectors->dimension, vectors->dimension);
}

double cosine_of(const SymbolVectors *vectors, const VectorKernels *vector, Symbol a, Symbol b) {
    return cosine_between(vectors, vector, vectors->row_of[a], vectors->row_of[b]);
}

static VectorList lay_out_list(const Factor *factor, Arena *arena) {
    return (VectorList){TAKE(arena, uint32_t, factor->vocabulary.count),
                        TAKE(arena, uint32_t, factor->vectors.count), 0};
}

static void add_to_list(VectorList *list, const Factor *factor, Span tokens) {
    for (size_t token = tokens.begin; token < tokens.end; token++) {
        Symbol symbol = factor->symbols[token];
        if (list->places[symbol] == NO_SYMBOL && factor->vectors.row_of[symbol] != NO_SYMBOL) {
            list->vector_at[list->count] = factor->vectors.row_of[symbol];
            list->places[symbol] = (uint32_t)list->count++;
        }
    }
}

static void make_list(VectorList *list, const Factor *factor, Span tokens) {
    memset(list->places, 0xff, factor->vocabulary.count * sizeof *list->places);
    list->count = 0;
    add_to_list(list, factor, tokens);
}

static void lay_out_lists(const Problem *problem, Cosines *by_factor, Arena *arena) {
    for (size_t d = 0; d < problem->term->factor_count; d++) {
        const Factor *factor = problem->term->factors[d];
        by_factor[d] = (Cosines){.vectors = &factor->vectors, .vector = problem->vector};
        if (!factor->vectors.dimension)
            continue;
        by_factor[d].rows = lay_out_list(factor, arena);
        by_factor[d].columns = lay_out_list(factor, arena);
    }
}

static void list_columns(const Problem *problem, Cosines *by_factor) {
    const Term *term = problem->term;
    for (size_t d = 0; d < term->factor_count; d++)
        if (term->factors[d]->vectors.dimension)
            make_list(&by_factor[d].columns, term->factors[d],
                      corpus_tokens(term->corpus, problem->columns));
}

typedef struct {
    double values, cycles;
} TableSize;

static TableSize list_rows(const Problem *problem, Span rows, Cosines *by_factor) {
    const Term *term = problem->term;
    TableSize size = {0, 0};
    for (size_t d = 0; d < term->factor_count; d++) {
        double dimension = (double)term->factors[d]->vectors.dimension;
        if (dimension == 0)
            continue;
        Cosines *cosines = &by_factor[d];
        make_list(&cosines->rows, term->factors[d], corpus_tokens(term->corpus, rows));
        double lines = (double)cosines->columns.count, values = lines * (double)cosines->rows.count;
        size.values += values;
        size.cycles += values * (0.45 * dimension / (double)problem->vector->lanes + 8) +
                       lines * dimension * 1.5;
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
        TableSize size = list_rows(problem, (Span){first, first + rows}, by_factor);
        mean.values += size.values / (double)runs;
        mean.cycles += size.cycles / (double)runs;
    }
    return mean;
}

bool cosines_estimate(const Problem *problem, size_t memory, CosinesCost *cost) {
    Cosines by_factor[MAX_FACTORS];
    Arena arena = {0};
    lay_out_lists(problem, by_factor, &arena);
    size_t lists = arena.used + 2 * (size_t)CACHE_LINE * MAX_FACTORS, rows = span_size(problem->rows);
    if (!arena_open(&arena, lists))
        return false;
    lay_out_lists(problem, by_factor, &arena);
    list_columns(problem, by_factor);
    double room = (double)(memory - smaller(memory, lists)) / sizeof(double);
    TableSize size = sample_tables(problem, rows, by_factor);
    bool whole = size.values <= room;
    while (size.values > room && rows > 1) {
        rows = larger((size_t)((double)rows * fmin(room / size.values, 0.9)), 1);
        size = sample_tables(problem, rows, by_factor);
    }
    arena_close(&arena);
    /* Later passes of a triangle have fewer columns. A line that is not stored costs more, and is
     * needed again for each token. */
    double passes = (double)divide_up(span_size(problem->rows), rows);
    double share = passes > 1 && problem->triangle ? 0.7 : 1;
    double unstored = fmax(1 - room / fmax(size.values, 1), 0);
    *cost = (CosinesCost){passes * share * size.cycles * (1 + 8 * unstored) * CYCLE,
                          (double)lists + (whole ? size.values : room) * sizeof(double), rows};
    return true;
}

/* Adds the products over these dimensions to a few lines. */
static void add_products(const Cosines *cosines, Span lines, Span dimensions) {
    const SymbolVectors *vectors = cosines->vectors;
    const double *units = vectors->units + dimensions.begin;
    size_t width = cosines->vector->product_width, height = cosines->vector->product_rows;
    size_t depth = span_size(dimensions), places = cosines->rows.count;
    _Alignas(CACHE_LINE) double panel[PANEL_DEPTH * MAX_PRODUCT_WIDTH];
    for (size_t i = 0; i < width; i++) {
        size_t line = smaller(lines.begin + i, lines.end - 1);
        const double *unit = units + cosines->columns.vector_at[line] * vectors->dimension;
        for (size_t k = 0; k < depth; k++)
            panel[k * width + i] = unit[k];
    }
    for (size_t first = 0; first < places; first += height) {
        const double *rows[MAX_PRODUCT_ROWS];
        double products[MAX_PRODUCT_ROWS * MAX_PRODUCT_WIDTH];
        for (size_t r = 0; r < height; r++)
            rows[r] = units +
                      cosines->rows.vector_at[smaller(first + r, places - 1)] * vectors->dimension;
        cosines->vector->multiply(products, false, rows, 1, panel, depth);
        for (size_t i = 0; i < span_size(lines); i++) {
            double *out = cosines->lines + (lines.begin + i) * places + first;
            for (size_t r = 0; r < smaller(height, places - first); r++)
                out[r] += products[r * width + i];
        }
    }
}

static bool fill_lines(void *context, size_t worker, size_t task, Error *error) {
    (void)worker, (void)error;
    const Cosines *cosines = context;
    size_t width = cosines->vector->product_width, dimension = cosines->vectors->dimension;
    Span lines = {task * width, smaller((task + 1) * width, cosines->line_count)};
    memset(cosines->lines + lines.begin * cosines->rows.count, 0,
           span_size(lines) * cosines->rows.count * sizeof(double));
    for (size_t first = 0; first < dimension; first += PANEL_DEPTH)
        add_products(cosines, lines, (Span){first, smaller(first + PANEL_DEPTH, dimension)});
    return true;
}

static void clear_own_cosines(const Cosines *cosines, const Factor *factor) {
    for (size_t symbol = 0; symbol < factor->vocabulary.count; symbol++) {
        size_t line = cosines->columns.places[symbol], place = cosines->rows.places[symbol];
        if (line < cosines->line_count && place != NO_SYMBOL)
            cosines->lines[line * cosines->rows.count + place] = 0;
    }
}

bool cosines_open(const Problem *problem, Arena room, size_t threads, Cosines *by_factor,
                  Error *error) {
    lay_out_lists(problem, by_factor, &room);
    list_columns(problem, by_factor);
    list_rows(problem, problem->rows, by_factor);
    for (size_t d = 0; d < problem->term->factor_count; d++) {
        Cosines *cosines = &by_factor[d];
        if (!cosines->rows.count)
            continue;
        cosines->line_count =
            smaller(cosines->columns.count, arena_left(&room) / sizeof(double) / cosines->rows.count);
        cosines->lines = TAKE(&room, double, cosines->line_count * cosines->rows.count);
        size_t tasks = divide_up(cosines->line_count, cosines->vector->product_width);
        if (!parallel_for(threads, tasks, fill_lines, cosines, error))
            return false;
        clear_own_cosines(cosines, problem->term->factors[d]);
    }
    return true;
}

const double *cosines_line(const Cosines *cosines, Symbol symbol, const uint32_t *places,
                           size_t count, double *spare) {
    uint32_t line = cosines->columns.places[symbol];
    if (line == NO_SYMBOL)
        return NULL;
    if (line < cosines->line_count)
        return cosines->lines + line * cosines->rows.count;
    for (size_t i = 0; i < count; i++)
        spare[places[i]] =
            cosine_between(cosines->vectors, cosines->vector, cosines->columns.vector_at[line],
                           cosines->rows.vector_at[places[i]]);
    return spare;
}
