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

TEMPLATE void move_square(double *out, size_t out_stride, const double *in, size_t in_stride) {
    Vector square[LANES];
    UNROLL
    for (size_t i = 0; i < LANES; i++)
        square[i] = load(in + i * in_stride);
    transpose_square(square);
    UNROLL
    for (size_t i = 0; i < LANES; i++)
        store(out + i * out_stride, square[i]);
}

void VARIANT(transpose)(double *out, size_t out_stride, const double *in, size_t in_stride,
                        size_t in_rows, size_t in_columns) {
    /* Whole cache lines are read and written together. */
    enum { SIDE = CACHE_LINE / sizeof(double) };
    for (size_t first = 0; first < in_rows; first += SIDE) {
        size_t end = smaller(first + SIDE, in_rows), rest = end - end % LANES, c = 0;
        for (; c + LANES <= in_columns; c += LANES)
            for (size_t r = first; r < rest; r += LANES)
                move_square(out + c * out_stride + r, out_stride, in + r * in_stride + c,
                            in_stride);
        for (size_t r = first; r < end; r++)
            for (size_t left = r < rest ? c : 0; left < in_columns; left++)
                out[left * out_stride + r] = in[r * in_stride + left];
    }
}
