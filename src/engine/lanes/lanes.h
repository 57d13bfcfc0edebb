/* What the lanes engine's tiles and self-kernels share. */
#ifndef SEQGRAM_ENGINE_LANES_LANES_H
#define SEQGRAM_ENGINE_LANES_LANES_H

#include "engine/lanes/cosines.h"

enum { FEWEST_CHUNK_COLUMNS = 32, MOST_CHUNK_COLUMNS = 512 };

typedef struct {
    Strip strip; /* with only the form and its constants set */
    bool turned; /* the matrix's rows go in the lanes, and its columns stream past */
    size_t chunk_tokens, chunk_rows, chunk_columns, width_step;
    double weight; /* of the sums */
    double up[POWERS], down[POWERS];
    double entering[(MAX_SCALED_ORDER - 2) * POWERS];
    Cosines cosines[MAX_FACTORS];
} Lanes;

void lanes_choose_form(const Problem *problem, bool turned, Lanes *lanes);

/* A strip for this many row tokens, without its lines and sums. */
Strip lanes_lay_out_strip(const Problem *problem, const Lanes *lanes, size_t tokens, Arena *arena);

/* Call it once `continues` is set. It gives the scale that each position's match weights need. */
void lanes_next_strip(Strip *strip, size_t lane_count, size_t width, double *scales);

size_t lanes_selves_bytes(const Problem *problem, const Lanes *lanes);
bool lanes_add_selves(const Problem *problem, const void *shared, Span documents, double *selves,
                      Arena arena);

#endif
