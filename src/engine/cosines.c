#include "engine/cosines.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <stdlib.h>

/* So many vectors stay in the cache while the rows' vectors stream past. */
enum { LINES_A_TASK = 16 };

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
    size_t line_size = smaller(tokens, factor->vectors.count) + 1;
    size_t line_count = smaller(factor->vectors.count, memory / (line_size * sizeof(double)));
    *cosines = (Cosines){.vectors = &factor->vectors,
                         .vector = problem->vector,
                         .line_size = line_size,
                         .line_count = line_count};
    *bytes = line_count * line_size * sizeof(double) +
             (factor->vocabulary.count + line_size) * sizeof(uint32_t);
}

static bool fill_lines(void *context, size_t worker, size_t task, Error *error) {
    (void)worker, (void)error;
    const Cosines *cosines = context;
    size_t first = task * LINES_A_TASK, end = smaller(first + LINES_A_TASK, cosines->line_count);
    for (size_t place = 0; place < cosines->line_size; place++)
        for (size_t line = first; line < end; line++)
            cosines->lines[line * cosines->line_size + place] = cosine_between(
                cosines->vectors, cosines->vector, (uint32_t)line, cosines->vector_at[place]);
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
    for (size_t symbol = 0; symbol < factor->vocabulary.count; symbol++)
        cosines->places[symbol] = (uint32_t)smaller(cosines->places[symbol], count);
    cosines->vector_at[count] = NO_SYMBOL;
    cosines->line_size = (size_t)count + 1;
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
    return parallel_for(threads, divide_up(cosines->line_count, LINES_A_TASK), fill_lines, cosines,
                        error);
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
