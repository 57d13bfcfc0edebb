/* A document's weight for every string of a box, with the last letter as the highest digit.
 * `closed` sums the occurrences so far, and `open` those of the prefixes, decayed by their distance
 * from here. A symbol s does
 *
 *   closed[s, u] += open_n-1[u]        open_k = lambda open_k;  open_k[s, u] += open_k-1[u]
 *
 * which costs O(A^(n-1)) a token for A letters. Between rescalings `open` is stored times
 * lambda^-i, so that a token touches only its own slice. */
#include "engine/simd/variant.h"

TEMPLATE void add_scaled(double *sums, const double *addends, double scale, size_t count) {
    size_t i = 0;
    for (; i + 4 * (size_t)LANES <= count; i += 4 * (size_t)LANES) {
        UNROLL
        for (size_t v = i; v < i + 4 * (size_t)LANES; v += LANES)
            store(sums + v, load(sums + v) + scale * load(addends + v));
    }
    for (; i + LANES <= count; i += LANES)
        store(sums + i, load(sums + i) + scale * load(addends + i));
    for (size_t v = 0; v < LANES - 1 && i + v < count; v++)
        sums[i + v] += scale * addends[i + v];
}

TEMPLATE void multiply_by(double *values, double factor, size_t count) {
    for (size_t i = 0; i < count; i += LANES)
        store(values + i, load(values + i) * factor);
}

void VARIANT(sweep)(const Sweep *shared, const Symbol *symbols, size_t count, double *closed) {
    const Sweep sweep = *shared;
    const StringBox box = *sweep.box;
    size_t last = box.length - 1, stride = sweep.starts[last + 1] - sweep.starts[last];
    double down = 1, growth = sweep.period > 1 ? 1 / sweep.lambda : 1, *open = sweep.open;
    size_t reach = open[0] != 0 ? last : 0; /* longer prefixes are all 0, as at the start */
    open[0] = 1;
    for (size_t i = 0, phase = 1; i < count; i++, phase++) {
        size_t slot = symbols[i] < box.symbol_count ? box.slots[symbols[i]] : NO_SLOT;
        double weight = sweep.weights ? sqrt(sweep.weights[symbols[i]]) : 1;
        size_t place = slot - box.ranges[last].first;
        if (reach == last && place < box.ranges[last].count)
            add_scaled(closed + place * stride, open + sweep.starts[last], down * weight, stride);
        bool rescale = phase == sweep.period || i + 1 == count;
        for (size_t k = smaller(reach + 1, last); k > 0; k--) {
            if (rescale)
                multiply_by(open + sweep.starts[k], down * sweep.lambda, sweep.sizes[k]);
            place = slot - box.ranges[k - 1].first;
            if (place >= box.ranges[k - 1].count)
                continue;
            add_scaled(open + sweep.starts[k] + place * sweep.sizes[k - 1],
                       open + sweep.starts[k - 1], weight * (rescale ? down : growth),
                       sweep.sizes[k - 1]);
            reach = larger(reach, k);
        }
        phase = rescale ? 0 : phase;
        down = rescale ? 1 : down * sweep.lambda;
        open[0] = rescale ? 1 : open[0] * growth;
    }
}
