/* Products of feature vectors: sparse by sparse, sparse by dense, and dense by dense. */
#include "engine/simd/variant.h"

void VARIANT(add_lists)(double *out, size_t first_column, const ListUse *uses, size_t count) {
    enum { AHEAD = 8 };
    for (size_t i = 0; i < count; i++) {
        const char *coming = (const char *)uses[smaller(i + AHEAD, count - 1)].first;
        UNROLL
        for (size_t line = 0; line < 4; line++)
            __builtin_prefetch(coming + line * CACHE_LINE);
        ListUse use = uses[i];
        for (const Posting *at = use.first; at < use.end; at++)
            out[at->document - first_column] += use.value * at->value;
    }
}

void VARIANT(add_panel)(double *out, const double *panel, const PanelUse *uses, size_t count) {
    Vector sums[PANEL_VECTORS] = {0};
    for (size_t i = 0; i < count; i++) {
        const double *line = panel + uses[i].offset;
        UNROLL
        for (size_t v = 0; v < PANEL_VECTORS; v++)
            sums[v] += uses[i].value * load(line + v * LANES);
    }
    UNROLL
    for (size_t v = 0; v < PANEL_VECTORS; v++)
        store(out + v * LANES, load(out + v * LANES) + sums[v]);
}

void VARIANT(multiply)(double *out, const double *const *rows, const double *columns,
                       size_t depth) {
    Vector sums[PRODUCT_ROWS][PRODUCT_VECTORS] = {0};
    for (size_t at = 0; at < depth * PRODUCT_WIDTH; at += PRODUCT_WIDTH) {
        Vector line[PRODUCT_VECTORS];
        UNROLL
        for (size_t v = 0; v < PRODUCT_VECTORS; v++)
            line[v] = in_register(load(columns + at + v * LANES));
        UNROLL
        for (size_t r = 0; r < PRODUCT_ROWS; r++) {
            UNROLL
            for (size_t v = 0; v < PRODUCT_VECTORS; v++)
                sums[r][v] += rows[r][at] * line[v];
        }
    }
    UNROLL
    for (size_t r = 0; r < PRODUCT_ROWS; r++) {
        UNROLL
        for (size_t v = 0; v < PRODUCT_VECTORS; v++)
            store(out + r * PRODUCT_WIDTH + v * LANES, sums[r][v]);
    }
}

double VARIANT(dot)(const double *a, const double *b, size_t count) {
    enum { CHAINS = 4, STEP = CHAINS * LANES };
    Vector sums[CHAINS] = {0};
    size_t i = 0;
    for (; i + STEP <= count; i += STEP) {
        UNROLL
        for (size_t v = 0; v < CHAINS; v++)
            sums[v] += load(a + i + v * LANES) * load(b + i + v * LANES);
    }
    for (; i + LANES <= count; i += LANES)
        sums[0] += load(a + i) * load(b + i);
    double sum = sum_lanes((sums[0] + sums[1]) + (sums[2] + sums[3]));
    for (; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}
