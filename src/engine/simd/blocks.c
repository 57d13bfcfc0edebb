/* Passes over finished values. */
#include "engine/simd/variant.h"

size_t VARIANT(scale)(double *out, const double *values, double row, const double *columns,
                      size_t count, double most, bool add) {
    enum { VECTORS = 4, STEP = VECTORS * LANES };
    size_t i = 0;
    for (; i + STEP <= count; i += STEP) {
        Vector products[VECTORS], poison = {0};
        UNROLL
        for (size_t v = 0; v < VECTORS; v++) {
            products[v] = load(values + i + v * LANES) * (row * load(columns + i + v * LANES));
            poison += products[v] * 0; /* 0 unless a product is not finite */
        }
        if (lanes_set((Mask)(poison != 0)))
            break;
        UNROLL
        for (size_t v = 0; v < VECTORS; v++) {
            Vector sum = add ? load(out + i + v * LANES) + products[v] : products[v];
            store(out + i + v * LANES, choose((Mask)(sum > most), splat(most), sum));
        }
    }
    for (; i < count; i++) {
        double product = values[i] * (row * columns[i]);
        if (!isfinite(product))
            break;
        double sum = add ? out[i] + product : product;
        out[i] = sum > most ? most : sum;
    }
    return i;
}

void VARIANT(add_block)(double *out, size_t out_stride, const double *in, size_t in_stride,
                        size_t rows, size_t columns, double weight) {
    for (size_t row = 0; row < rows; row++, out += out_stride, in += in_stride) {
        size_t i = 0;
        for (; i + LANES <= columns; i += LANES)
            store(out + i, load(out + i) + weight * load(in + i));
        for (; i < columns; i++)
            out[i] += weight * in[i];
    }
}

void VARIANT(transpose)(double *out, size_t out_stride, const double *in, size_t in_stride,
                        size_t in_rows, size_t in_columns) {
    /* Whole cache lines are read and written together. */
    enum { SIDE = CACHE_LINE / sizeof(double) };
    size_t r = 0;
    for (; r + SIDE <= in_rows; r += SIDE)
        for (size_t c = 0; c < in_columns; c++) {
            UNROLL
            for (size_t i = 0; i < SIDE; i++)
                out[c * out_stride + r + i] = in[(r + i) * in_stride + c];
        }
    for (; r < in_rows; r++)
        for (size_t c = 0; c < in_columns; c++)
            out[c * out_stride + r] = in[r * in_stride + c];
}
