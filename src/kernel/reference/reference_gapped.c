/* The gap-weighted subsequence kernel with soft matching (Mahé and Cancedda, "Factored sequence
 * kernels"). With s(i,j) the similarity of x_i and y_j, and E_k(i,j) the weight of the pairs of
 * k-subsequences that end there:
 *
 *   E_1 = s        E_k+1(i,j) = s(i,j) C_k(i,j)        k_m = sum of E_m over all cells
 *   C_k(i,j) = sum over i' < i, j' < j of lambda^(i-i'-1 + j-j'-1) E_k(i',j')
 *
 * C_k takes two running sums, one down the columns and one along the row, so a pair costs
 * O((n + p) |x| |y|). With at most G gaps, the same recurrence runs on a (G+1)^2 grid of gap counts
 * from each matching cell, for O(n G^2) a match. */
#include "kernel/reference/reference.h"

#include "base/memory.h"

#include <string.h>

static double symbol_similarity(const SymbolVectors *vectors, Symbol a, Symbol b) {
    if (a == b || !vectors->dimension || vectors->row_of[a] == NO_SYMBOL ||
        vectors->row_of[b] == NO_SYMBOL)
        return a == b;
    const double *u = vectors->units + vectors->row_of[a] * vectors->dimension;
    const double *v = vectors->units + vectors->row_of[b] * vectors->dimension;
    double cosine = 0;
    for (size_t i = 0; i < vectors->dimension; i++)
        cosine += u[i] * v[i];
    return cosine;
}

double token_similarity(const Term *term, size_t u, size_t v, bool absolute) {
    double sum = 0;
    for (size_t d = 0; d < term->factor_count; d++) {
        const Factor *factor = term->factors[d];
        double match = symbol_similarity(&factor->vectors, factor->symbols[u], factor->symbols[v]);
        if (term->symbol_weights[d])
            match *= sqrt(term->symbol_weights[d][factor->symbols[u]] *
                          term->symbol_weights[d][factor->symbols[v]]);
        sum += term->weights[d] * (absolute ? fabs(match) : match);
    }
    return sum;
}

typedef struct {
    Wide *down, *along, *grid;
} RunningSums;

static RunningSums lay_out(const Term *term, size_t length, Arena *scratch) {
    if (term->max_gaps == NO_GAP_LIMIT)
        return (RunningSums){TAKE_ZEROED(scratch, Wide, length * term->order),
                             TAKE(scratch, Wide, term->order), NULL};
    size_t side = term->max_gaps + 1;
    return (RunningSums){TAKE(scratch, Wide, side), NULL,
                         TAKE(scratch, Wide, side * smaller(side, length))};
}

size_t reference_gapped_bytes(const Term *term, size_t length) {
    Arena counter = {0};
    lay_out(term, length, &counter);
    return counter.used;
}

static Wide decay_and_add(Wide sum, Wide lambda, Wide addend) {
    return wide_add(wide_multiply(sum, lambda), addend);
}

/* A cell has no more levels than tokens before it, and needs none so low that the tokens after it
 * could not complete a subsequence. */
static Wide row_without_limit(const Term *term, Span x, size_t u, Span y, bool absolute,
                              RunningSums sums) {
    Wide lambda = wide_from(term->lambda), subtotal = {0};
    memset(sums.along, 0, term->order * sizeof *sums.along);
    for (size_t v = y.begin; v < y.end; v++) {
        Wide match = wide_from(token_similarity(term, u, v, absolute));
        Wide *down = sums.down + (v - y.begin) * term->order;
        size_t before = smaller(u - x.begin, v - y.begin), onward = smaller(x.end - u, y.end - v);
        size_t first = term->lowest - smaller(term->lowest, onward + 1);
        Wide ending = first ? (Wide){0} : match;
        for (size_t k = first; k < term->order && k <= before; k++) {
            if (ending.part != 0)
                subtotal = wide_add(subtotal, wide_multiply(ending, term->wide_levels[k + 1]));
            Wide longer = wide_multiply(match, sums.along[k]);
            sums.along[k] = decay_and_add(sums.along[k], lambda, down[k]);
            down[k] = decay_and_add(down[k], lambda, ending);
            ending = longer;
        }
    }
    return subtotal;
}

/* The pairs of subsequences that start at the first tokens of x and y. */
static Wide starting_at(const Term *term, Span x, Span y, Wide match, RunningSums sums) {
    size_t side = term->max_gaps + 1, width = smaller(side, span_size(y));
    Wide lambda = wide_from(term->lambda), total = wide_multiply(match, term->wide_levels[1]);
    memset(sums.grid, 0, side * width * sizeof *sums.grid);
    sums.grid[0] = match;
    for (size_t k = 1; k < term->order; k++) {
        Wide level = {0};
        memset(sums.down, 0, width * sizeof *sums.down);
        for (size_t g = 0; g < side && k + g < span_size(x); g++) {
            Wide along = {0}, *cells = sums.grid + g * width;
            for (size_t h = 0; h < width && k + h < span_size(y); h++) {
                sums.down[h] = decay_and_add(sums.down[h], lambda, cells[h]);
                along = decay_and_add(along, lambda, sums.down[h]);
                double next = token_similarity(term, x.begin + k + g, y.begin + k + h, false);
                cells[h] = wide_multiply(along, wide_from(next));
                level = wide_add(level, cells[h]);
            }
        }
        if (level.part == 0)
            break;
        total = wide_add(total, wide_multiply(level, term->wide_levels[k + 1]));
    }
    return total;
}

static Wide row_with_limit(const Term *term, Span x, Span y, RunningSums sums) {
    Wide subtotal = {0};
    for (; y.begin < y.end; y.begin++) {
        double match = token_similarity(term, x.begin, y.begin, false);
        if (match != 0)
            subtotal = wide_add(subtotal, starting_at(term, x, y, wide_from(match), sums));
    }
    return subtotal;
}

Wide reference_gapped(const Term *term, Span x, Span y, bool absolute, Arena scratch) {
    RunningSums sums = lay_out(term, span_size(y), &scratch);
    Wide total = {0};
    /* Subtotals by row keep the rounding error from growing with the number of cells. */
    for (size_t u = x.begin; u < x.end; u++)
        total = wide_add(total, term->max_gaps != NO_GAP_LIMIT
                                    ? row_with_limit(term, (Span){u, x.end}, y, sums)
                                    : row_without_limit(term, x, u, y, absolute, sums));
    return total;
}
