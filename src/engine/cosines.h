/* Cosines between the rows' symbols and the columns', for a factor with vectors. A pass takes so
 * few rows that the table fits its room. Any that still do not fit are computed when needed. */
#ifndef SEQGRAM_ENGINE_COSINES_H
#define SEQGRAM_ENGINE_COSINES_H

#include "engine/engine.h"

/* Those of one side's symbols that have a vector, in order of first sight. */
typedef struct {
    uint32_t *places; /* by symbol, or NO_SYMBOL */
    uint32_t *vector_at;
    size_t count;
} VectorList;

typedef struct {
    const SymbolVectors *vectors;
    const VectorKernels *vector;
    VectorList rows, columns;
    double *lines; /* of a value for each of the rows' vectors */
    size_t line_count;
} Cosines;

typedef struct {
    double seconds, bytes;
    size_t pass_rows;
} CosinesCost;

/* For all of the term's factors. False if memory ran out. */
MUST_CHECK bool cosines_estimate(const Problem *problem, size_t memory, CosinesCost *cost);
MUST_CHECK bool cosines_open(const Problem *problem, Arena room, size_t threads,
                             Cosines *by_factor, Error *error);

/* A line that is right at the listed places, in `spare` if need be. A symbol's cosine with itself
 * is left as 0, since the caller counts exact matches. NULL if the symbol has no vector. */
const double *cosines_line(const Cosines *cosines, Symbol symbol, const uint32_t *places,
                           size_t count, double *spare);

/* Also 0 for a symbol with itself. */
double cosine_of(const SymbolVectors *vectors, const VectorKernels *vector, Symbol a, Symbol b);

#endif
