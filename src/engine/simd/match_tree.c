/* The gapped recurrence on matching cells only (after Rousu and Shawe-Taylor, "Efficient
 * computation of gapped substring kernels on large alphabets"). A match at position p of a row
 * needs C_k, the decayed sum of level k's earlier matches before p, and adds it to level k + 1.
 *
 * The positions are the leaves of a binary tree, whose nodes each hold the sums of their left side,
 * with a level in each lane. So a match reads the nodes where its path turns right, and adds to
 * those where it turns left, for O(n log |x|). Decay along the column is a common scale, lambda^-i.
 * Short rows are scaled by lambda^-p too, and then no node needs a decay of its own. */
#include "engine/simd/variant.h"

#include <string.h>

#ifdef __AVX2__
#include <immintrin.h>
#endif

enum { MOST_HELD = 3 };

/* What is constant in a template. */
typedef struct {
    size_t node_size, held; /* in doubles, and in the vectors that are taken together */
    TreeShape shape;
    bool scaled, stored;
} TreeForm;

TEMPLATE Vector raise_lanes(Vector below, Vector vector) {
#if LANES == 8
    return (Vector)_mm512_alignr_epi64((__m512i)vector, (__m512i)below, 7);
#elif LANES == 4
    return _mm256_shuffle_pd(_mm256_permute2f128_pd(below, vector, 0x21), vector, 5);
#else
    return (Vector){below[1], vector[0]};
#endif
}

/* A step counts bytes of the decays, so that one register addresses both them and the nodes. */
TEMPLATE double decay_at(const MatchTrees *run, TreeForm form, ptrdiff_t step) {
    return form.scaled ? 1 : *(const double *)((const char *)run->decay + step);
}

TEMPLATE double *node_at(double *own, TreeForm form, ptrdiff_t step) {
    return (double *)((char *)own + step * (ptrdiff_t)form.node_size);
}

TEMPLATE void read_node(const MatchTrees *run, TreeForm form, double *own, ptrdiff_t step, bool add,
                        Vector *sums) {
    UNROLL
    for (size_t v = 0; v < form.held; v++) {
        Vector sum = load(node_at(own, form, step) + v * LANES) * decay_at(run, form, step);
        sums[v] = add ? sums[v] + sum : sum;
    }
}

/* For the levels from `first`. Takes the sums of the vector below them, and returns the top's. */
TEMPLATE Vector run_levels(const MatchTrees *run, TreeForm form, double *own, const int32_t *steps,
                           size_t first, double entering, double growth, Vector below) {
    own += first;
    Vector evens[MOST_HELD], odds[MOST_HELD], endings[MOST_HELD];
    __asm__("" : "+r"(own)); /* or gcc adds its parts anew for each node */
    read_node(run, form, own, steps[0], false, evens);
    read_node(run, form, own, steps[1], false, odds);
    UNROLL
    for (size_t i = 2; i < form.shape.reads; i += 2) {
        read_node(run, form, own, steps[i], true, evens);
        read_node(run, form, own, steps[i + 1], true, odds);
    }
    UNROLL
    for (size_t v = 0; v < form.held; v++) {
        Vector sum = evens[v] + odds[v];
        endings[v] =
            load(run->entering + first + v * LANES) * entering + raise_lanes(below, sum) * growth;
        below = sum;
    }
    UNROLL
    for (size_t i = 0; i < form.shape.writes; i++) {
        ptrdiff_t step = steps[form.shape.reads + i];
        double *node = node_at(own, form, step), decay = decay_at(run, form, step);
        UNROLL
        for (size_t v = 0; v < form.held; v++)
            store(node + v * LANES, load(node + v * LANES) + endings[v] * decay);
    }
    return below;
}

static void take_subtotals(const MatchTrees *run) {
    for (size_t row = 0; row < run->row_count; row++) {
        run->totals[row] += run->subtotals[row];
        run->subtotals[row] = 0;
    }
}

TEMPLATE void run_token(const MatchTrees *run, TreeForm form, Run matches, double weight,
                        double down, double growth) {
    const size_t size = tree_match_size(form.shape, form.stored);
    const double alone = run->entering[form.node_size] * weight, up = weight / down;
    const int32_t *end = run->matches + matches.end * size;
    for (const int32_t *match = run->matches + matches.first * size; match < end; match += size) {
        double row_down = form.scaled ? run->decay[-match[MATCH_POSITION]] : 1;
        int32_t path[MOST_TREE_READS + MOST_TREE_WRITES];
        if (!form.stored)
            tree_path(run->sizes, form.shape, run->lengths[match[MATCH_ROW]],
                      (size_t)match[MATCH_POSITION], path);
        const int32_t *steps = form.stored ? match + MATCH_STEPS : path;
        Vector top = {0};
        for (size_t first = 0; first < form.node_size; first += form.held * LANES)
            top = run_levels(run, form, run->nodes + match[MATCH_NODE], steps, first, up / row_down,
                             growth, top);
        run->subtotals[match[MATCH_ROW]] += alone + growth * down * row_down * top[LANES - 1];
    }
}

TEMPLATE void run_column(const MatchTrees *shared, const Symbol *column, size_t length,
                         TreeForm form) {
    const MatchTrees run = *shared;
    const double growth = 1 / (form.scaled ? run.lambda * run.lambda : run.lambda);
    for (size_t i = 0, phase = 0; i < length; i++, phase++) {
        if (phase == run.period) {
            for (size_t at = 0; at < run.node_count * form.node_size; at += LANES)
                store(run.nodes + at, load(run.nodes + at) * *(run.decay - phase));
            phase = 0;
        }
        if (i % SUBTOTAL_TOKENS == SUBTOTAL_TOKENS - 1)
            take_subtotals(shared);
        double weight = run.symbol_weights ? run.symbol_weights[column[i]] : 1;
        Run matches = run.runs[column[i]];
        if (matches.first && weight != 0)
            run_token(&run, form, matches, weight, *(run.decay - phase), weight * growth);
    }
    take_subtotals(shared);
}

TEMPLATE void run_shape(const MatchTrees *trees, const Symbol *column, size_t length, size_t held,
                        TreeShape shape) {
    if (trees->scaled)
        run_column(trees, column, length, (TreeForm){held * LANES, held, shape, true, true});
    else
        run_column(trees, column, length, (TreeForm){held * LANES, held, shape, false, true});
}

#define SHAPE_CASE(reads, writes)                                                                  \
    case (reads) + (writes):                                                                       \
        run_shape(trees, column, length, held, (TreeShape){reads, writes});                        \
        break;

TEMPLATE void run_any_shape(const MatchTrees *trees, const Symbol *column, size_t length,
                            size_t held) {
    switch (trees->shape.reads + trees->shape.writes) {
        USUAL_TREE_SHAPES(SHAPE_CASE)
    default:
        run_shape(trees, column, length, held, trees->shape);
    }
}

void VARIANT(run_matches)(const MatchTrees *trees, const Symbol *column, size_t length) {
    size_t size = trees->node_size;
    memset(trees->nodes, 0, trees->node_count * size * sizeof *trees->nodes);
    if (!trees->stored)
        run_column(trees, column, length, (TreeForm){size, 1, trees->shape, trees->scaled, false});
    else if (size == LANES)
        run_any_shape(trees, column, length, 1);
    else if (size == 2 * (size_t)LANES)
        run_any_shape(trees, column, length, 2);
    else if (size == 3 * (size_t)LANES)
        run_any_shape(trees, column, length, 3);
    else
        run_column(trees, column, length, (TreeForm){size, 2, trees->shape, trees->scaled, true});
}
