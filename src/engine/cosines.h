/* Cosines between the rows' symbols and the columns', for a factor with vectors. Those of as many
 * column symbols as fit are computed once, and the rest each time that they are needed. */
#ifndef SEQGRAM_ENGINE_COSINES_H
#define SEQGRAM_ENGINE_COSINES_H

#include "engine/engine.h"

/* A zeroed Cosines is closed. */
typedef struct {
    const SymbolVectors *vectors;
    const VectorKernels *vector;
    uint32_t *places; /* in a line, of each row symbol that has a vector */
    uint32_t *vector_at;
    size_t line_size;
    double *lines; /* for the first `line_count` vectors */
    size_t line_count;
} Cosines;

/* Sets the counts, and the bytes of all that opening would allocate. */
void cosines_measure(const Problem *problem, const Factor *factor, size_t memory, Cosines *cosines,
                     size_t *bytes);
MUST_CHECK bool cosines_open(const Problem *problem, const Factor *factor, size_t memory,
                             size_t threads, Cosines *cosines, Error *error);
void cosines_close(Cosines *cosines);

/* A line that is right at the listed places, in `spare` if need be. A symbol's cosine with itself
 * is left as 0, since the caller counts exact matches. NULL if the symbol has no vector. */
const double *cosines_line(const Cosines *cosines, Symbol symbol, const uint32_t *places,
                           size_t count, double *spare);

/* Also 0 for a symbol with itself. */
double cosine_of(const SymbolVectors *vectors, const VectorKernels *vector, Symbol a, Symbol b);

#endif
