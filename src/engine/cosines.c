#include "engine/cosines.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <stdlib.h>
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

void cosines_measure(const Problem *problem, const Factor *factor, size_t memory, Cosines *cosines,
                     size_t *bytes) {
    size_t tokens = span_size(corpus_tokens(problem->term->corpus, problem->rows));
    size_t line_size = larger(smaller(tokens, factor->vectors.count), 1);
    size_t line_count = smaller(factor->vectors.count, memory / (line_size * sizeof(double)));
    *cosines = (Cosines){.vectors = &factor->vectors,
                         .vector = problem->vector,
                         .line_size = line_size,
                         .line_count = line_count};
    *bytes = line_count * line_size * sizeof(double) +
             (factor->vocabulary.count + line_size) * sizeof(uint32_t);
}

/* Adds the products over these dimensions to a few lines. */
static void add_products(const Cosines *cosines, Span lines, Span dimensions) {
    const SymbolVectors *vectors = cosines->vectors;
    const double *units = vectors->units + dimensions.begin;
    size_t width = cosines->vector->product_width, height = cosines->vector->product_rows;
    size_t depth = span_size(dimensions), places = cosines->line_size;
    _Alignas(CACHE_LINE) double panel[PANEL_DEPTH * MAX_PRODUCT_WIDTH] = {0};
    cosines->vector->transpose(panel, width, units + lines.begin * vectors->dimension,
                               vectors->dimension, span_size(lines), depth);
    for (size_t first = 0; first < places; first += height) {
        const double *rows[MAX_PRODUCT_ROWS];
        double products[MAX_PRODUCT_ROWS * MAX_PRODUCT_WIDTH];
        for (size_t r = 0; r < height; r++)
            rows[r] =
                units + cosines->vector_at[smaller(first + r, places - 1)] * vectors->dimension;
        cosines->vector->multiply(products, rows, 1, panel, depth);
        for (size_t i = 0; i < span_size(lines); i++) {
            double *out = cosines->lines + (lines.begin + i) * cosines->line_size + first;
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
    memset(cosines->lines + lines.begin * cosines->line_size, 0,
           span_size(lines) * cosines->line_size * sizeof(double));
    for (size_t first = 0; first < dimension; first += PANEL_DEPTH)
        add_products(cosines, lines, (Span){first, smaller(first + PANEL_DEPTH, dimension)});
    for (size_t place = 0; place < cosines->line_size; place++) {
        size_t itself = cosines->vector_at[place];
        if (itself >= lines.begin && itself < lines.end)
            cosines->lines[itself * cosines->line_size + place] = 0;
    }
    return true;
}

static void place_row_symbols(const Problem *problem, const Factor *factor, Cosines *cosines) {
    Span tokens = corpus_tokens(problem->term->corpus, problem->rows);
    uint32_t count = 0;
    for (size_t symbol = 0; symbol < factor->vocabulary.count; symbol++)
        cosines->places[symbol] = NO_SYMBOL;
    for (size_t token = tokens.begin; token < tokens.end; token++) {
        Symbol symbol = factor->symbols[token];
        if (cosines->places[symbol] == NO_SYMBOL && factor->vectors.row_of[symbol] != NO_SYMBOL) {
            cosines->vector_at[count] = factor->vectors.row_of[symbol];
            cosines->places[symbol] = count++;
        }
    }
    cosines->line_size = count;
}

bool cosines_open(const Problem *problem, const Factor *factor, size_t memory, size_t threads,
                  Cosines *cosines, Error *error) {
    size_t bytes;
    cosines_measure(problem, factor, memory, cosines, &bytes);
    cosines->places = allocate(factor->vocabulary.count, sizeof *cosines->places);
    cosines->vector_at = allocate(cosines->line_size, sizeof *cosines->vector_at);
    if (!cosines->places || !cosines->vector_at)
        return FAIL_MEMORY(error);
    place_row_symbols(problem, factor, cosines);
    cosines->lines = allocate_aligned(cosines->line_count * cosines->line_size, sizeof(double));
    if (!cosines->lines)
        return FAIL_MEMORY(error);
    size_t tasks = divide_up(cosines->line_count, cosines->vector->product_width);
    return parallel_for(threads, tasks, fill_lines, cosines, error);
}

void cosines_close(Cosines *cosines) {
    free(cosines->places);
    free(cosines->vector_at);
    free(cosines->lines);
}

const double *cosines_line(const Cosines *cosines, Symbol symbol, const uint32_t *places,
                           size_t count, double *spare) {
    uint32_t line = cosines->vectors->row_of[symbol];
    if (line == NO_SYMBOL)
        return NULL;
    if (line < cosines->line_count)
        return cosines->lines + line * cosines->line_size;
    for (size_t i = 0; i < count; i++)
        spare[places[i]] =
            cosine_between(cosines->vectors, cosines->vector, line, cosines->vector_at[places[i]]);
    return spare;
}
