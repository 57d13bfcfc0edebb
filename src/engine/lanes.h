/* What the lanes engine's tiles and self-kernels share. */
#ifndef SEQGRAM_ENGINE_LANES_H
#define SEQGRAM_ENGINE_LANES_H

#include "engine/cosines.h"

typedef struct {
    Strip strip; /* with only the form and its constants set */
    size_t chunk_tokens, width_step;
    double weight; /* of the sums */
    double up[POWERS], down[POWERS], scales[MAX_STRIP_WIDTH];
    double entering[(MAX_SCALED_ORDER - 1) * POWERS];
    Cosines cosines[MAX_FACTORS];
} Lanes;

/* A strip for this many row tokens, without its lines. */
Strip lanes_lay_out_strip(const Problem *problem, const Lanes *lanes, size_t tokens, Arena *arena);

size_t lanes_selves_bytes(const Problem *problem, const Lanes *lanes);
bool lanes_add_selves(const Problem *problem, const void *shared, Span documents, double *selves,
                      Arena arena);

#endif
