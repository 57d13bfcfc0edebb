/* The gapped recurrence on matching cells only (after Rousu and Shawe-Taylor, "Efficient
 * computation of gapped substring kernels on large alphabets"). A match at position p of a row
 * document needs C_k, the decayed sum of the earlier matches before p. Those sums lie in a tree of
 * radix 8: in tier t, the cell for p's block of 8^t positions holds what the block's earlier
 * siblings give at its start. A query reads one cell in each tier, and an update adds one vector to
 * each, so a match costs O(n log |x|). Decay along the column is a common scale, lambda^-i. */
#include "engine/simd/variant.h"

#include <string.h>

enum { HELD_LEVELS = 7 };

TEMPLATE double query(const Tiers *run, const size_t *cells, const double *decay, size_t level,
                      size_t tiers) {
    if (!level)
        return 0;
    double sum = run->cells[cells[0] + (level - 1) * TIER_RADIX];
    UNROLL
    for (size_t t = 1; t < tiers; t++)
        sum += run->cells[cells[t] + (level - 1) * TIER_RADIX] * decay[t];
    return sum;
}

TEMPLATE void run_match(const Tiers *run, const uint32_t *match, const double *entering, double up,
                        double down, double growth, size_t levels, size_t tiers) {
    enum { VECTORS = TIER_RADIX / LANES };
    size_t position = match[tiers], cells[MAX_TIERS] = {0};
    double decay[MAX_TIERS] = {0};
    Vector spread[MAX_TIERS][VECTORS] = {0};
    UNROLL
    for (size_t t = 0; t < tiers; t++) {
        size_t within = ((size_t)1 << (TIER_BITS * t)) - 1;
        /* The lower tiers have a line of weights for every position, and the others for every
         * digit. */
        size_t line = t < FINE_TIERS ? position & (within << TIER_BITS | (TIER_RADIX - 1))
                                     : match[t] % TIER_RADIX;
        const double *steps = run->spread + (t * SPREAD_LINES + line) * TIER_RADIX;
        cells[t] = match[t];
        decay[t] = run->decay[position & within];
        UNROLL
        for (size_t v = 0; v < VECTORS; v++)
            spread[t][v] =
                load(steps + v * LANES) * (t < FINE_TIERS ? 1 : run->decay[~position & within]);
    }
    /* Loads are not held up by stores if they all come first. */
    double endings[HELD_LEVELS + 1];
    size_t held = levels <= HELD_LEVELS ? levels + 1 : 0;
    UNROLL
    for (size_t above = 0; above < held; above++)
        endings[above] = entering[above] + growth * query(run, cells, decay, levels - above, tiers);
    UNROLL
    for (size_t above = 0; above < levels + 1; above++) {
        size_t k = levels - above;
        double ending = levels <= HELD_LEVELS ? endings[above]
                                              : run->levels[above + 1] * up +
                                                    growth * query(run, cells, decay, k, tiers);
        if (!above) {
            run->subtotals[match[tiers + 1]] += ending * down;
            continue;
        }
        UNROLL
        for (size_t t = 0; t < tiers; t++) {
            UNROLL
            for (size_t v = 0; v < VECTORS; v++) {
                double *node =
                    run->cells + cells[t] / TIER_RADIX * TIER_RADIX + k * TIER_RADIX + v * LANES;
                store(node, load(node) + ending * spread[t][v]);
            }
        }
    }
}

static void take_subtotals(const Tiers *run) {
    for (size_t row = 0; row < run->row_count; row++) {
        run->totals[row] += run->subtotals[row];
        run->subtotals[row] = 0;
    }
}

TEMPLATE void run_column(const Tiers *shared, const Symbol *column, size_t length, size_t levels,
                         size_t tiers) {
    const Tiers run = *shared;
    double growth = 1 / run.lambda, entering[HELD_LEVELS + 1] = {0};
    for (size_t i = 0, phase = 0; i < length; i++, phase++) {
        if (phase == run.period) {
            for (size_t cell = 0; cell < run.cell_count; cell += LANES)
                store(run.cells + cell, load(run.cells + cell) * run.decay[phase]);
            phase = 0;
        }
        if (i % SUBTOTAL_TOKENS == SUBTOTAL_TOKENS - 1)
            take_subtotals(shared);
        double down = run.decay[phase], up = 1 / down;
        double weight = run.symbol_weights ? run.symbol_weights[column[i]] : 1;
        if (weight == 0)
            continue;
        UNROLL
        for (size_t above = 0; above < smaller(levels, HELD_LEVELS) + 1; above++)
            entering[above] = run.levels[above + 1] * up * weight;
        Run matches = run.runs[column[i]];
        const uint32_t *end = run.matches + matches.end * (tiers + 2);
        for (const uint32_t *match = run.matches + matches.first * (tiers + 2); match < end;
             match += tiers + 2)
            run_match(&run, match, entering, up * weight, down, growth * weight, levels, tiers);
    }
    take_subtotals(shared);
}

TEMPLATE void run_any_tiers(const Tiers *run, const Symbol *column, size_t length, size_t levels) {
    if (run->tiers == 2)
        run_column(run, column, length, levels, 2);
    else if (run->tiers == 3)
        run_column(run, column, length, levels, 3);
    else if (run->tiers == 4)
        run_column(run, column, length, levels, 4);
    else
        run_column(run, column, length, levels, smaller(run->tiers, MAX_TIERS));
}

void VARIANT(run_tiers)(const Tiers *tiers, const Symbol *column, size_t length) {
    memset(tiers->cells, 0, tiers->cell_count * sizeof *tiers->cells);
    if (tiers->order == 2)
        run_any_tiers(tiers, column, length, 1);
    else if (tiers->order == 3)
        run_any_tiers(tiers, column, length, 2);
    else if (tiers->order == 4)
        run_any_tiers(tiers, column, length, 3);
    else if (tiers->order == 5)
        run_any_tiers(tiers, column, length, 4);
    else if (tiers->order == 6)
        run_any_tiers(tiers, column, length, 5);
    else if (tiers->order == 7)
        run_any_tiers(tiers, column, length, 6);
    else if (tiers->order == 8)
        run_any_tiers(tiers, column, length, 7);
    else
        run_any_tiers(tiers, column, length, tiers->order - 1);
}
