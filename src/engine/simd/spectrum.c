/* A document's weight for every string over a small alphabet. For each length k there are A^k
 * numbers, with the last symbol as the highest digit. `closed` sums the occurrences so far, and
 * `open` does too, but decayed by their distance from here. A symbol s does
 *
 *   closed_k[s, u] += open_k-1[u]        open_k = lambda open_k;  open_k[s, u] += open_k-1[u]
 *
 * which costs O(A^(n-1)) a token. Lengths lie one after another, from 0. */
#include "engine/simd/variant.h"

TEMPLATE void add_to(double *sums, const double *addends, size_t count) {
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        store(sums + i, load(sums + i) + load(addends + i));
    for (; i < count; i++)
        sums[i] += addends[i];
}

/* Each length is padded to whole vectors. */
TEMPLATE void multiply_by(double *values, double factor, size_t count) {
    for (size_t i = 0; i < count; i += LANES)
        store(values + i, load(values + i) * factor);
}

void VARIANT(extend_spectrum)(const Term *term, const Symbol *symbols, size_t count, double *open,
                              double *closed) {
    size_t letters = term->factors[0]->vocabulary.count, order = term->order, lowest = term->lowest;
    size_t sizes[MAX_SPECTRUM_ORDER + 1] = {1}, starts[MAX_SPECTRUM_ORDER + 1] = {0};
    double lambda = term->lambda;
    for (size_t k = 1; k <= order; k++) {
        sizes[k] = sizes[k - 1] * letters;
        starts[k] = spectrum_next_start(starts[k - 1], sizes[k - 1]);
    }
    open[0] = 1;
    for (size_t i = 0; i < count; i++)
        for (size_t k = order; k > 0; k--) {
            size_t size = sizes[k - 1], slice = starts[k] + symbols[i] * size;
            if (k >= lowest)
                add_to(closed + slice, open + starts[k - 1], size);
            if (k < order) {
                multiply_by(open + starts[k], lambda, sizes[k]);
                add_to(open + slice, open + starts[k - 1], size);
            }
        }
}
