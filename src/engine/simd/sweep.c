/* A document's weight for every string of a box, with the last letter as the highest digit.
 * `closed` sums the occurrences so far, and `open` those of the prefixes, decayed by their distance
 * from here. A symbol s does
 *
 *   closed[s, u] += open_n-1[u]        open_k = lambda open_k;  open_k[s, u] += open_k-1[u]
 *
 * which costs O(A^(n-1)) a token for A letters. Between rescalings `open` is stored times
 * lambda^-i, so that a token touches only its own slice. In a narrow box the longest prefixes
 * seldom change, so what `closed` is owed of them is only counted until they do. */
#include "engine/simd/variant.h"

#include <string.h>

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

typedef struct {
    double weights[MAX_LETTERS]; /* by last letter; no debt is 0, as letters with slots weigh 1 or
                                    more */
    uint16_t places[MAX_LETTERS + 1];
} Debts;

TEMPLATE void settle(Debts *debts, size_t count, double *closed, const double *prefixes,
                     size_t stride) {
    for (size_t i = 0; i < count; i++) {
        size_t place = debts->places[i];
        add_scaled(closed + place * stride, prefixes, debts->weights[place], stride);
        debts->weights[place] = 0;
    }
}

TEMPLATE bool in_range(SlotRange range, size_t slot) {
    return slot - range.first < range.count;
}

TEMPLATE void sweep_tokens(const Sweep *shared, const Symbol *symbols, size_t count, double *closed,
                           size_t last) {
    const Sweep sweep = *shared;
    const StringBox box = *sweep.box;
    size_t stride = sweep.starts[last + 1] - sweep.starts[last], owed = 0;
    double down = 1, up = 1, growth = sweep.period > 1 ? 1 / sweep.lambda : 1, *open = sweep.open;
    size_t reach = open[0] != 0 ? last : 0; /* longer prefixes are all 0, as at the start */
    ptrdiff_t step = box.backward ? -1 : 1;
    Debts debts;
    memset(debts.weights, 0, box.ranges[last].count * sizeof *debts.weights);
    open[0] = 1;
    for (size_t i = 0, phase = 1; i < count; i++, phase++) {
        Symbol symbol = symbols[(ptrdiff_t)i * step];
        size_t slot = symbol < box.symbol_count ? box.slots[symbol] : NO_SLOT;
        double weight = sweep.weights ? sqrt(sweep.weights[symbol]) : 1;
        if (reach == last && in_range(box.ranges[last], slot)) {
            size_t place = slot - box.ranges[last].first;
            debts.places[owed] = (uint16_t)place;
            owed += debts.weights[place] == 0;
            debts.weights[place] += down * weight;
        }
        bool rescale = phase == sweep.period || i + 1 == count;
        if (rescale || (last && in_range(box.ranges[last - 1], slot))) {
            settle(&debts, owed, closed, open + sweep.starts[last], stride);
            owed = 0;
        }
        UNROLL
        for (size_t k = last; k > 0; k--) {
            if (rescale && k <= reach)
                multiply_by(open + sweep.starts[k], down * sweep.lambda, sweep.sizes[k]);
            if (k > reach + 1 || !in_range(box.ranges[k - 1], slot))
                continue;
            double scale = weight * (rescale ? down : growth);
            size_t place = slot - box.ranges[k - 1].first;
            if (k == 1)
                open[sweep.starts[1] + place] += scale * up;
            else
                add_scaled(open + sweep.starts[k] + place * sweep.sizes[k - 1],
                           open + sweep.starts[k - 1], scale, sweep.sizes[k - 1]);
            reach = larger(reach, k);
        }
        phase = rescale ? 0 : phase;
        down = rescale ? 1 : down * sweep.lambda;
        up = rescale ? 1 : up * growth;
    }
}

void VARIANT(sweep)(const Sweep *sweep, const Symbol *symbols, size_t count, double *closed) {
    if (sweep->box->length == 3)
        sweep_tokens(sweep, symbols, count, closed, 2);
    else if (sweep->box->length == 4)
        sweep_tokens(sweep, symbols, count, closed, 3);
    else
        sweep_tokens(sweep, symbols, count, closed, sweep->box->length - 1);
}
